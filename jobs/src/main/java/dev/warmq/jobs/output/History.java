package dev.warmq.jobs.output;

import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.plan.Iterators;
import dev.warmq.jobs.plan.PlannedRow;
import dev.warmq.jobs.plan.RowBytes;
import dev.warmq.jobs.storage.ColumnCursor;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * {@code history/}, which has each answer that {@code results/} ever held for a row, once. It is
 * written before the results are replaced, and no file of it ever changes.
 */
public final class History {
  private static final List<String> KEY_COLUMNS = List.of("request_hash", "row_hash", "attempt_id");
  private static final int FILES_A_TASK = 16;

  /** Tells one row's answer from all others. */
  record Key(Hash request, Hash row, String attemptId) {}

  private History() {}

  /** Copies the answers of results that have no history yet. */
  public static void seed(SparkSession spark, Journal journal, RunLock lock) throws IOException {
    OutputFolder folder = journal.folder();
    if (Tables.exists(folder, Tables.HISTORY) || !Tables.exists(folder, Tables.RESULTS)) {
      return;
    }
    Dataset<Row> results =
        spark.read().parquet(OutputFolder.asGlob(folder.location(Tables.RESULTS)));
    StructType stored = results.schema();
    StructType carried =
        new StructType(Arrays.copyOf(stored.fields(), stored.fieldIndex("status")));
    int request = stored.fieldIndex("request_hash");
    Dataset<Row> answered = results.where("status = 'ok'");
    JavaRDD<PlannedRow> rows =
        answered
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .mapPartitions(part -> planned(part, new RowBytes(carried), request));
    String lastRun =
        Stream.concat(Stream.ofNullable(journal.lastRun()), folder.runs().stream())
            .reduce((earlier, later) -> later)
            .orElseThrow();
    new Results(journal, rows, answered.count(), new RowLayout(carried, 1), Settlement.ofAll(0))
        .addToHistory(lock, lastRun);
  }

  /**
   * It has no {@code data}, whose type changes with the schema, so its files can be read as one.
   */
  static StructType schema(RowLayout layout) {
    return layout.followedBy(
        new StructType()
            .add("run_id", StringType)
            .add("text", StringType)
            .add("answered_at", TimestampType)
            .add("provider", StringType)
            .add("model", StringType)
            .add("prompt_version", StringType)
            .add("request_hash", StringType)
            .add("attempt_id", StringType)
            .add("row_hash", StringType));
  }

  /** The values of an answered row that this run is the first to publish. */
  static InternalRow values(RowLayout layout, ResultRow row, String runId) {
    Attempt answer = Objects.requireNonNull(row.attempt());
    Instant answeredAt =
        answer.startedAt().plusMillis(Objects.requireNonNull(answer.ending()).latencyMs());
    @Nullable Object[] own = {
      ResultColumns.text(runId),
      ResultColumns.text(row.text()),
      answeredAt.getEpochSecond() * 1_000_000 + answeredAt.getNano() / 1000,
      ResultColumns.text(answer.origin().provider()),
      ResultColumns.text(answer.origin().model()),
      ResultColumns.text(answer.origin().promptVersion()),
      ResultColumns.text(answer.request()),
      ResultColumns.text(answer.id()),
      ResultColumns.text(layout.hash(row.row().carried()))
    };
    return new JoinedRow(layout.decode(row.row().carried()), new GenericInternalRow(own));
  }

  /** What it holds. With no history, the result has no partition. */
  static JavaRDD<Key> keys(Journal journal) throws IOException {
    OutputFolder folder = journal.folder();
    List<String> files = List.copyOf(new TableFolder(folder, Tables.HISTORY).files());
    int tasks = Math.max(journal.spark().defaultParallelism(), files.size() / FILES_A_TASK);
    return files.isEmpty()
        ? journal.spark().emptyRDD()
        : journal
            .spark()
            .parallelize(new ArrayList<>(files), Math.min(files.size(), tasks))
            .flatMap(name -> keys(folder, Tables.HISTORY + "/" + name));
  }

  private static Iterator<Key> keys(OutputFolder folder, String path) throws IOException {
    ColumnCursor file = new ColumnCursor(folder, path, folder.size(path), KEY_COLUMNS);
    TaskCompletionListener closer = task -> IOUtils.closeQuietly(file);
    TaskContext.get().addTaskCompletionListener(closer);
    return Iterators.generate(
        () -> {
          try {
            @Nullable Object[] row = file.next();
            if (row == null) {
              file.close();
              return null;
            }
            return new Key(
                Hash.parse(String.valueOf(row[0])),
                Hash.parse(String.valueOf(row[1])),
                String.valueOf(row[2]));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private static Iterator<PlannedRow> planned(
      Iterator<InternalRow> rows, RowBytes carried, int request) {
    return Iterators.generate(
        () -> {
          InternalRow row = rows.hasNext() ? rows.next() : null;
          return row == null
              ? null
              : new PlannedRow(carried.of(row), Hash.parse(row.getString(request)), null);
        });
  }
}
