package dev.warmq.jobs.storage;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunLockTest {
  private static final Duration BEAT = Duration.ofMillis(100);

  @TempDir Path root;

  @Test
  void aSecondRunIsRefusedUntilTheFirstEndsEvenThroughALink() throws IOException {
    RunLock first = new LocalFolder(root.resolve("out")).lock();
    OutputFolder alias =
        new LocalFolder(Files.createSymbolicLink(root.resolve("link"), root.resolve("out")));
    assertThatThrownBy(alias::lock)
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("Another run holds");
    first.close();
    alias.lock().close();
  }

  @Test
  void anotherProcessHoldsTheLockUntilItIsKilled() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
    Process holder =
        new ProcessBuilder(java, "-cp", classes, Holder.class.getName(), root.toString()).start();
    try {
      assertThat(holder.inputReader().readLine()).isEqualTo("locked");
      assertThatThrownBy(new LocalFolder(root)::lock).hasMessageContaining("Another run holds");
    } finally {
      holder.destroyForcibly().waitFor();
    }
    new LocalFolder(root).lock().close();
  }

  @Test
  void anOutputThatIsAFileIsRefused() throws IOException {
    assertThatThrownBy(new LocalFolder(Files.createFile(root.resolve("file")))::lock)
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("Cannot write to the output");
    for (String output : List.of(root + "/file", root + "/file/out")) {
      assertThatThrownBy(() -> OutputFolder.at(output, new Configuration()))
          .isInstanceOf(ConfigException.class)
          .hasMessageEndingWith(root + "/file is a file.");
    }
  }

  @Test
  void aLiveLeaseRefusesASecondRun() throws IOException {
    OutputFolder folder = new LocalFolder(root);
    try (RunLock first = Lease.acquire(folder, BEAT)) {
      assertThatThrownBy(() -> Lease.acquire(folder, BEAT)).hasMessageContaining("Another run");
      first.requireHeld();
    }
    assertThat(folder.names(".warmq/leases")).isEmpty();
  }

  @Test
  void aHolderThatCannotRenewLearnsItBeforeAnotherTakesOver() throws IOException {
    FaultyFolder cutOff = FaultyFolder.at(root, false);
    RunLock first = Lease.acquire(cutOff, BEAT);
    CountDownLatch lost = new CountDownLatch(1);
    first.onLost(lost::countDown);
    cutOff.failAfter(0);
    try (RunLock second = Lease.acquire(cutOff.real(), BEAT)) {
      assertThat(lost.getCount()).isZero();
      cutOff.heal();
      assertThatThrownBy(first::requireHeld).hasMessageContaining("could not renew");
      first.close();
      second.requireHeld();
      assertThat(cutOff.names(".warmq/leases"))
          .filteredOn(name -> !name.startsWith("."))
          .hasSize(1);
    }
  }

  @Test
  void ofRunsThatStartTogetherOneGetsTheLease() throws Exception {
    Callable<RunLock> contender = () -> Lease.acquire(new LocalFolder(root), BEAT);
    ExecutorService threads = Executors.newFixedThreadPool(3);
    List<RunLock> winners = new ArrayList<>();
    for (Future<RunLock> tried :
        threads.invokeAll(List.of(contender, contender, contender), 30, SECONDS)) {
      try {
        winners.add(tried.get());
      } catch (ExecutionException e) {
        assertThat(e.getCause()).hasMessageContaining("Another run");
      }
    }
    threads.shutdown();
    assertThat(winners).hasSize(1);
    winners.get(0).close();
  }

  /** Holds the lock until it is killed or its parent ends. */
  static final class Holder {
    public static void main(String[] args) throws IOException {
      try (RunLock lock = new LocalFolder(Path.of(args[0])).lock()) {
        lock.requireHeld();
        System.out.println("locked");
        System.in.read();
      }
    }
  }
}
