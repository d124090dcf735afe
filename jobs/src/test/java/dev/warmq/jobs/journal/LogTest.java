package dev.warmq.jobs.journal;

import static dev.warmq.jobs.journal.TestAttempts.answer;
import static dev.warmq.jobs.journal.TestAttempts.note;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.storage.FaultyFolder;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogTest {
  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRetriedTaskSeesItsPartitionsEndingsAndOpenNotes(boolean fileSystem) throws IOException {
    RunJournal run = begin(FaultyFolder.at(root, fileSystem));
    Attempt answered = note(run, "a");
    Attempt inFlight = note(run, "b");
    try (LogWriter live = run.open(1, 0);
        LogWriter other = run.open(11, 0)) {
      live.write(List.of(answered, inFlight));
      live.write(List.of(answer(answered, "yes")));
      other.write(List.of(answer(run, "c", "elsewhere")));
      assertThat(earlier(run, 1)).containsExactly(answer(answered, null), inFlight);
    }
  }

  @Test
  void aLogCutAtAnyByteKeepsEveryWholeRecord() throws IOException {
    RunJournal run = begin(FaultyFolder.at(root, true));
    TestAttempts.log(run, answer(run, "a", "é\n"), answer(run, "b", "two"));
    Path file = logFiles().get(0);
    byte[] bytes = Files.readAllBytes(file);
    int lines = 0;
    for (int cut = 0; cut < bytes.length; cut++) {
      lines += bytes[cut] == '\n' ? 1 : 0;
      Files.write(file, Arrays.copyOf(bytes, cut));
      assertThat(earlier(run, 0)).hasSize(Math.max(0, lines - 1));
    }
    assertThat(lines).isEqualTo(3);
  }

  @Test
  void aChangedByteAnywhereBeforeTheLastLineEndIsReported() throws IOException {
    RunJournal run = begin(FaultyFolder.at(root, true));
    TestAttempts.log(run, answer(run, "a", "one"), answer(run, "b", "two"));
    Path file = logFiles().get(0);
    byte[] bytes = Files.readAllBytes(file);
    for (int at = 0; at < bytes.length - 1; at++) {
      byte[] changed = bytes.clone();
      changed[at] ^= 1;
      Files.write(file, changed);
      assertThatThrownBy(() -> earlier(run, 0))
          .isInstanceOf(ConfigException.class)
          .hasMessageContaining(file + " is damaged");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFailedWriteThatIsRepeatedLosesAndDoublesNothing(boolean fileSystem) throws IOException {
    boolean failed = true;
    for (int steps = 0; failed; steps++) {
      FaultyFolder folder = FaultyFolder.at(root.resolve("at" + steps), fileSystem);
      RunJournal run = begin(folder);
      Attempt first = note(run, "a");
      Attempt second = note(run, "b");
      failed = false;
      try (LogWriter log = run.open(0, 0)) {
        folder.failAfter(steps);
        for (List<Attempt> batch :
            List.of(List.of(first), List.of(second, answer(first, "1"), answer(second, "2")))) {
          try {
            log.write(batch);
          } catch (IOException e) {
            failed = folder.heal();
            log.write(batch);
          }
        }
      }
      failed |= folder.heal();
      assertThat(earlier(run, 0)).containsExactly(answer(first, null), answer(second, null));
    }
  }

  @Test
  void anObjectStoreIsLeftWithFewObjects() throws IOException {
    RunJournal run = begin(FaultyFolder.at(root, false));
    try (LogWriter log = run.open(0, 0)) {
      for (int i = 0; i < PiecedFile.MAX_PIECES + 3; i++) {
        log.write(List.of(answer(run, "request " + i, "yes")));
      }
      assertThat(logFiles()).hasSize(1 + 3);
      assertThat(earlier(run, 0)).hasSize(PiecedFile.MAX_PIECES + 3);
    }
    assertThat(logFiles()).hasSize(2);
  }

  @Test
  void anExecutorThatSeesAnotherDiskRefusesToLog() throws IOException {
    RunJournal run = begin(FaultyFolder.at(root.resolve("driver"), true));
    RunJournal remote =
        new RunJournal(FaultyFolder.at(root.resolve("executor"), true), run.runId());
    assertThatThrownBy(() -> remote.open(0, 0))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("does not see the driver's files");
    assertThat(root.resolve("executor")).doesNotExist();
  }

  private static RunJournal begin(OutputFolder folder) throws IOException {
    try (RunLock lock = folder.lock()) {
      return TestAttempts.begin(TestAttempts.journal(folder), lock);
    }
  }

  private static List<Attempt> earlier(RunJournal run, int partition) throws IOException {
    List<Attempt> attempts = new ArrayList<>();
    run.earlier(partition, attempts::add);
    return attempts;
  }

  private List<Path> logFiles() throws IOException {
    try (Stream<Path> files = Files.walk(root.resolve(Log.FOLDER))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}
