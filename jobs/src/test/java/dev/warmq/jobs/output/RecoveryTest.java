package dev.warmq.jobs.output;

import static dev.warmq.jobs.journal.TestAttempts.answer;
import static dev.warmq.jobs.journal.TestAttempts.begin;
import static dev.warmq.jobs.journal.TestAttempts.log;
import static dev.warmq.jobs.journal.TestAttempts.stored;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.call.Attempt;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.RunJournal;
import dev.warmq.jobs.journal.TestAttempts;
import dev.warmq.jobs.output.TableFolder.Draft;
import dev.warmq.jobs.storage.FaultyFolder;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aKillAtAnyStepOfCompactionLosesAndDoublesNothing(boolean fileSystem) throws IOException {
    boolean killed = true;
    int steps = 0;
    for (; killed; steps++) {
      FaultyFolder folder = FaultyFolder.at(root.resolve("at" + steps), fileSystem);
      Journal journal = TestAttempts.journal(folder);
      List<Attempt> bought = new ArrayList<>();
      try (RunLock lock = folder.lock()) {
        for (int night = 0; night < 5; night++) {
          journal.compact(lock);
          RunJournal run = begin(journal, lock);
          bought.add(answer(run, "night " + night, "yes"));
          log(run, bought.get(night));
        }
        killed = killAfter(steps, folder, () -> journal.compact(lock));
        assertThat(stored(journal)).containsExactlyInAnyOrderElementsOf(bought);
        journal.compact(lock);
      }
      assertThat(stored(journal)).containsExactlyInAnyOrderElementsOf(bought);
      assertThat(folder.names("journal/segments")).as("one merged, one new").hasSize(2);
      assertThat(folder.names("journal/logs")).isEmpty();
    }
    assertThat(steps).isGreaterThan(8);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aKillAtAnyStepOfPublishingNeverShowsHalfATable(boolean fileSystem) throws IOException {
    Set<String> before = names("dropped", "kept");
    Set<String> after = names("kept", "new1", "new2");
    boolean killed = true;
    int steps = 0;
    for (; killed; steps++) {
      FaultyFolder folder = FaultyFolder.at(root.resolve("at" + steps), fileSystem);
      TableFolder table = new TableFolder(folder, Tables.RESULTS);
      try (RunLock lock = folder.lock()) {
        table.publish(lock, drafts(folder, "dropped", "kept"), List.of());
        drafts(folder, "from a speculative task");
        List<Draft> drafts = drafts(folder, "new1", "new2");
        killed = killAfter(steps, folder, () -> table.publish(lock, drafts, names("kept")));
        if (folder.exists(fileSystem ? "results" : "results/_SUCCESS")) {
          assertThat(table.files()).isIn(before, after);
        }
        Tables.prepare(folder, lock);
      }
      assertThat(table.files()).isIn(killed ? before : after, after);
      assertThat(folder.exists("results/_SUCCESS")).isTrue();
      assertThat(folder.names(OutputFolder.SCRATCH)).containsExactly("lock");
    }
    assertThat(steps).isGreaterThan(10);
  }

  @Test
  void aHundredNightsLeaveFewFilesAndRewriteLittle() throws IOException {
    OutputFolder folder = FaultyFolder.at(root, true);
    Journal journal = TestAttempts.journal(folder);
    Random random = new Random(1);
    List<String> bought = new ArrayList<>();
    Map<String, Long> everWritten = new HashMap<>();
    try (RunLock lock = folder.lock()) {
      for (int night = 0; night < 100; night++) {
        RunJournal run = begin(journal, lock);
        byte[] noise = new byte[random.nextInt(80_000)];
        random.nextBytes(noise);
        Attempt attempt = answer(run, "night " + night, Base64.getEncoder().encodeToString(noise));
        bought.add(attempt.id());
        log(run, attempt);
        journal.compact(lock);
        Calls.update(journal, lock);
        journal.segments().forEach(segment -> everWritten.put(segment.id(), segment.bytes()));
      }
    }
    try (Stream<Path> files = Files.walk(root)) {
      assertThat(files.filter(Files::isRegularFile)).hasSizeLessThan(30);
    }
    long live = journal.segments().stream().mapToLong(segment -> segment.bytes()).sum();
    assertThat(everWritten.values().stream().mapToLong(bytes -> bytes).sum()).isLessThan(5 * live);
    assertThat(
            TestRows.read(folder, Tables.CALLS)
                .select("attempt_id")
                .as(Encoders.STRING())
                .collectAsList())
        .containsExactlyInAnyOrderElementsOf(bought);
  }

  private interface Steps {
    void run() throws IOException;
  }

  private static boolean killAfter(int count, FaultyFolder folder, Steps steps) {
    folder.failAfter(count);
    try {
      steps.run();
    } catch (IOException e) {
      assertThat(e).hasMessageContaining("No space left");
    }
    return folder.heal();
  }

  private static Set<String> names(String... ids) {
    return Set.copyOf(Stream.of(ids).map(TableFolder::fileName).toList());
  }

  private static List<Draft> drafts(OutputFolder folder, String... ids) throws IOException {
    List<Draft> drafts = Stream.of(ids).map(id -> Draft.of(Tables.RESULTS, id)).toList();
    for (Draft draft : drafts) {
      folder.write(draft.path(), new byte[] {1});
    }
    return drafts;
  }
}
