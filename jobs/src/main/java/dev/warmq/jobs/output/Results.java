package dev.warmq.jobs.output;

import dev.warmq.client.call.Attempt;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.output.DraftWriter.Target;
import dev.warmq.jobs.output.TableFolder.Draft;
import dev.warmq.jobs.plan.PlannedRow;
import dev.warmq.jobs.storage.FileWork;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** The input's rows with what the journal holds for them. */
public final class Results {
  private static final long ROWS_A_FILE = 250_000;
  private static final long ROWS_WORTH_A_TASK = 10_000;

  private final Journal journal;
  private final JavaRDD<PlannedRow> planned;
  private final JavaRDD<Attempt> attempts;
  private final RowLayout layout;
  private final Settlement settlement;
  private final int partitions;

  /** Runs no Spark job. {@code rowCount} only sizes the tasks and files. */
  public Results(
      Journal journal,
      JavaRDD<PlannedRow> planned,
      long rowCount,
      RowLayout layout,
      Settlement settlement)
      throws IOException {
    this.journal = journal;
    this.planned = planned;
    this.attempts = journal.attempts(Journal.Text.WITH);
    this.layout = layout;
    this.settlement = settlement;
    long busy = Math.min(journal.spark().defaultParallelism(), 1 + rowCount / ROWS_WORTH_A_TASK);
    // A few rows can meet a long history, whose attempts all pass through the shuffle.
    long needed = Math.max(1 + rowCount / ROWS_A_FILE, attempts.getNumPartitions() / 4);
    this.partitions = (int) Math.max(busy, needed);
  }

  /** One for each row of the input. Map them to bytes before a shuffle or a collect. */
  public JavaRDD<ResultRow> rows() {
    return rows(journal.spark().emptyRDD());
  }

  /**
   * Adds the new answers to {@code history/} and then replaces {@code results/}, in one Spark job.
   *
   * @param runId the present run; the answers of all others count as reused
   * @param schemaJson the JSON Schema of an answer
   * @param sampled whether the run bought only a sample, so that a later sample may replace these
   */
  public ResultCounts publish(
      RunLock lock, String runId, @Nullable String schemaJson, boolean sampled) throws IOException {
    ResultColumns columns = ResultColumns.of(layout, schemaJson);
    Target results = target(lock, Tables.RESULTS, sampled ? Tables.FROM_SAMPLE : "", columns);
    return write(lock, new PartWriter(columns, runId, results, history(lock, runId)));
  }

  /** Replaces {@code sample/}. */
  public ResultCounts writeSample(RunLock lock, String runId, @Nullable String schemaJson)
      throws IOException {
    ResultColumns columns = ResultColumns.of(layout, schemaJson);
    return write(
        lock, new PartWriter(columns, runId, target(lock, Tables.SAMPLE, "", columns), null));
  }

  /** Writes nothing, and so finds no misfits. */
  public ResultCounts count(RunLock lock, String runId) throws IOException {
    return write(lock, new PartWriter(ResultColumns.of(layout, null), runId, null, null));
  }

  void addToHistory(RunLock lock, String runId) throws IOException {
    write(lock, new PartWriter(ResultColumns.of(layout, null), runId, null, history(lock, runId)));
  }

  private JavaRDD<ResultRow> rows(JavaRDD<History.Key> published) {
    return ResultJoin.of(planned, attempts, published, layout, settlement, partitions);
  }

  private Target target(RunLock lock, String name, String label, ResultColumns columns)
      throws IOException {
    table(name).repair(lock);
    return new Target(journal.folder(), name, label, RowFormat.of(columns.schema()), true);
  }

  private Target history(RunLock lock, String runId) throws IOException {
    table(Tables.HISTORY).repair(lock);
    return new Target(
        journal.folder(),
        Tables.HISTORY,
        runId + "-",
        RowFormat.of(History.schema(layout)),
        !Tables.exists(journal.folder(), Tables.HISTORY));
  }

  private TableFolder table(String name) {
    return new TableFolder(journal.folder(), name);
  }

  private ResultCounts write(RunLock lock, PartWriter writer) throws IOException {
    JavaRDD<ResultRow> rows = writer.history() == null ? rows() : rows(History.keys(journal));
    List<Part> parts =
        FileWork.collect(rows.mapPartitions(part -> List.of(writer.write(part)).iterator()));
    if (writer.history() != null) {
      table(Tables.HISTORY)
          .append(lock, parts.stream().map(Part::history).filter(Objects::nonNull).toList());
    }
    Target table = writer.table();
    if (table != null) {
      table(table.table())
          .publish(
              lock, parts.stream().map(Part::table).filter(Objects::nonNull).toList(), List.of());
    }
    Tally total = new Tally(layout, writer.runId());
    parts.forEach(part -> total.add(part.counts()));
    return total.counts();
  }

  private record Part(@Nullable Draft table, @Nullable Draft history, ResultCounts counts)
      implements Serializable {}

  private record PartWriter(
      ResultColumns columns, String runId, @Nullable Target table, @Nullable Target history)
      implements Serializable {

    Part write(Iterator<ResultRow> rows) throws IOException {
      Tally tally = new Tally(columns.layout(), runId);
      List<String> misfits = new ArrayList<>();
      try (DraftWriter all = table == null ? null : new DraftWriter(table);
          DraftWriter fresh = history == null ? null : new DraftWriter(history)) {
        while (rows.hasNext()) {
          ResultRow row = rows.next();
          misfits.clear();
          if (all != null) {
            all.write(columns.values(row, misfits));
          }
          if (fresh != null && row.status() == ResultRow.Status.OK && !row.inHistory()) {
            fresh.write(History.values(columns.layout(), row, runId));
          }
          tally.add(row, !misfits.isEmpty());
        }
        return new Part(
            all == null ? null : all.draft(), fresh == null ? null : fresh.draft(), tally.counts());
      }
    }
  }
}
