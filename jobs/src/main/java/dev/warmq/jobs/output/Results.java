package dev.warmq.jobs.output;

import dev.warmq.client.call.Attempt;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.output.TableFolder.Draft;
import dev.warmq.jobs.plan.PlannedRow;
import dev.warmq.jobs.storage.FileWork;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The input's rows with what the journal holds for them. */
public final class Results {
  private static final long ROWS_A_FILE = 250_000;
  private static final long ROWS_WORTH_A_TASK = 10_000;

  private final Journal journal;
  private final RowLayout layout;
  private final JavaRDD<ResultRow> rows;

  /** Runs no Spark job. {@code rowCount} only sizes the tasks and files. */
  public Results(
      Journal journal,
      JavaRDD<PlannedRow> planned,
      long rowCount,
      RowLayout layout,
      Settlement settlement)
      throws IOException {
    JavaRDD<Attempt> attempts = journal.attempts(Journal.Text.WITH);
    long busy = Math.min(journal.spark().defaultParallelism(), 1 + rowCount / ROWS_WORTH_A_TASK);
    // A few rows can meet a long history, whose attempts all pass through the shuffle.
    long needed = Math.max(1 + rowCount / ROWS_A_FILE, attempts.getNumPartitions() / 4);
    this.journal = journal;
    this.layout = layout;
    this.rows = ResultJoin.of(planned, attempts, layout, settlement, (int) Math.max(busy, needed));
  }

  /** One for each row of the input. Map them to bytes before a shuffle or a collect. */
  public JavaRDD<ResultRow> rows() {
    return rows;
  }

  /**
   * Replaces {@code results/}, in one Spark job.
   *
   * @param runId the present run; the answers of all others count as reused
   * @param schemaJson the JSON Schema of an answer
   */
  public ResultCounts write(RunLock lock, String runId, @Nullable String schemaJson)
      throws IOException {
    TableFolder table = new TableFolder(journal.folder(), Tables.RESULTS);
    table.repair(lock);
    ResultColumns columns = ResultColumns.of(layout, schemaJson);
    PartWriter writer =
        new PartWriter(journal.folder(), columns, RowFormat.of(columns.schema()), runId);
    List<Part> parts =
        FileWork.collect(rows.mapPartitions(part -> List.of(writer.write(part)).iterator()));
    table.publish(lock, parts.stream().map(Part::draft).toList(), List.of());
    Tally total = new Tally(layout, runId);
    parts.forEach(part -> total.add(part.counts()));
    return total.counts();
  }

  private record Part(Draft draft, ResultCounts counts) implements Serializable {}

  private record PartWriter(
      OutputFolder folder, ResultColumns columns, RowFormat format, String runId)
      implements Serializable {

    Part write(Iterator<ResultRow> rows) throws IOException {
      String id =
          String.format(Locale.ROOT, "%05d-%s", TaskContext.getPartitionId(), UUID.randomUUID());
      Draft draft = Draft.of(Tables.RESULTS, id);
      Tally tally = new Tally(columns.layout(), runId);
      List<String> misfits = new ArrayList<>();
      try (ParquetWriter<InternalRow> out = format.create(folder, draft.path())) {
        while (rows.hasNext()) {
          ResultRow row = rows.next();
          misfits.clear();
          out.write(columns.values(row, misfits));
          tally.add(row, !misfits.isEmpty());
        }
      }
      return new Part(draft, tally.counts());
    }
  }
}
