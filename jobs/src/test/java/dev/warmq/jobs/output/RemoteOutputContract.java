package dev.warmq.jobs.output;

import static dev.warmq.jobs.journal.TestAttempts.answer;
import static dev.warmq.jobs.journal.TestAttempts.begin;
import static dev.warmq.jobs.journal.TestAttempts.note;
import static dev.warmq.jobs.journal.TestAttempts.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.call.Attempt;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.LogWriter;
import dev.warmq.jobs.journal.RunJournal;
import dev.warmq.jobs.journal.TestAttempts;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What must hold on every store that is reached through Hadoop. */
@Tag("slow")
abstract class RemoteOutputContract {
  abstract OutputFolder folder(String name);

  abstract Map<String, String> readerSettings();

  @Test
  void aLogThatWasNeverClosedIsReadToItsEnd() throws IOException {
    Journal journal = TestAttempts.journal(folder("killed"));
    List<Attempt> logged = new ArrayList<>();
    try (RunLock lock = journal.folder().lock()) {
      RunJournal run = begin(journal, lock);
      LogWriter neverClosed = run.open(0, 0);
      for (int i = 0; i < 300; i++) {
        logged.add(i < 299 ? answer(run, "request " + i, "yes") : note(run, "in flight"));
        neverClosed.write(List.of(logged.get(i)));
      }
      List<String> seenByRetry = new ArrayList<>();
      run.earlier(0, attempt -> seenByRetry.add(attempt.id()));
      assertThat(seenByRetry).isEqualTo(logged.stream().map(Attempt::id).toList());
      journal.compact(lock);
    }
    assertThat(stored(journal)).isEqualTo(logged);
    // SeaweedFS goes on listing a folder for a while after its last object has gone.
    for (String log : journal.folder().names("journal/logs")) {
      assertThat(journal.folder().list("journal/logs/" + log)).allMatch(OutputFolder.Entry::folder);
    }
  }

  @Test
  void eachNightReplacesTheResultsAndAddsToTheCalls() throws IOException {
    OutputFolder folder = folder("nights");
    Journal journal = TestAttempts.journal(folder);
    for (int night = 1; night <= 5; night++) {
      try (RunLock lock = folder.lock()) {
        Tables.prepare(folder, lock);
        RunJournal run = begin(journal, lock);
        TestAttempts.log(run, answer(run, "night " + night, "answer " + night));
        journal.compact(lock);
        Calls.update(journal, lock);
        TestRows.asking("night 1", "night " + night)
            .results(journal)
            .publish(lock, run.runId(), null, false);
      }
    }
    assertThat(read(folder, Tables.RESULTS).select("text").as(Encoders.STRING()).collectAsList())
        .containsExactlyInAnyOrder("answer 1", "answer 5");
    assertThat(read(folder, Tables.CALLS).count()).isEqualTo(5);
    assertThat(folder.names(Tables.CALLS)).hasSize(3).contains("_SUCCESS");
  }

  @Test
  void aSecondRunIsRefusedWhileTheFirstIsAlive() throws IOException {
    try (RunLock first = folder("overlap").lock()) {
      assertThatThrownBy(folder("overlap")::lock).hasMessageContaining("Another run holds");
      first.requireHeld();
    }
    folder("overlap").lock().close();
  }

  private Dataset<Row> read(OutputFolder folder, String table) {
    return TestSpark.session().read().options(readerSettings()).parquet(folder.location(table));
  }
}
