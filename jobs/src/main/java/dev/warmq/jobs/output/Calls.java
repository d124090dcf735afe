package dev.warmq.jobs.output;

import dev.warmq.client.call.Attempt;
import dev.warmq.jobs.journal.AttemptReader;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.Segment;
import dev.warmq.jobs.output.TableFolder.Draft;
import dev.warmq.jobs.storage.FileWork;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.parquet.hadoop.ParquetWriter;

/** {@code calls/}, which has one file for each segment of the journal. */
public final class Calls {
  private static final String EMPTY = "empty";

  private Calls() {}

  /** Brings the table in step with the compacted journal, writing only the files it lacks. */
  public static void update(Journal journal, RunLock lock) throws IOException {
    OutputFolder folder = journal.folder();
    TableFolder table = new TableFolder(folder, Tables.CALLS);
    table.repair(lock);
    Set<String> present = table.files();
    List<String> kept = new ArrayList<>();
    List<Segment> missing = new ArrayList<>();
    for (Segment segment : journal.segments()) {
      String name = TableFolder.fileName(segment.id());
      if (present.contains(name)) {
        kept.add(name);
      } else {
        missing.add(segment);
      }
    }
    long bytes = missing.stream().mapToLong(Segment::bytes).sum();
    List<Draft> drafts =
        FileWork.map(journal.spark(), missing, bytes, segment -> write(folder, segment));
    if (drafts.isEmpty() && kept.isEmpty()) {
      // Readers need a file to learn the columns from.
      if (!present.equals(Set.of(TableFolder.fileName(EMPTY)))) {
        Draft empty = Draft.of(Tables.CALLS, EMPTY);
        CallColumns.create(folder, empty.path()).close();
        table.publish(lock, List.of(empty), kept);
      }
    } else if (!drafts.isEmpty() || kept.size() < present.size()) {
      table.publish(lock, drafts, kept);
    }
  }

  private static Draft write(OutputFolder folder, Segment segment) throws IOException {
    Draft draft = Draft.of(Tables.CALLS, segment.id());
    try (AttemptReader attempts = segment.open(folder, false);
        ParquetWriter<Attempt> out = CallColumns.create(folder, draft.path())) {
      attempts.forEach(out::write);
    }
    return draft;
  }
}
