package dev.warmq.jobs.output;

import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.journal.TestAttempts;
import dev.warmq.jobs.plan.PlannedRow;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;

/** An input whose first column is its id. Values are in Spark's internal form. */
final class TestRows {
  private final RowLayout layout;
  private final UnsafeProjection projection;
  private final List<PlannedRow> rows = new ArrayList<>();

  TestRows(String columns) {
    layout = new RowLayout(StructType.fromDDL(columns), 1);
    projection = UnsafeProjection.create(layout.carried());
  }

  /** One row for each request, with ids that count from zero. */
  static TestRows asking(String... requests) {
    TestRows rows = new TestRows("id long");
    Stream.of(requests).forEach(request -> rows.add(request, (long) rows.rows.size()));
    return rows;
  }

  static Dataset<Row> read(OutputFolder folder, String table) {
    return TestSpark.session().read().parquet(folder.location(table));
  }

  TestRows add(String request, Object... values) {
    rows.add(new PlannedRow(bytes(values), TestAttempts.hash(request), null));
    return this;
  }

  TestRows addUnrendered(String error, Object... values) {
    rows.add(new PlannedRow(bytes(values), null, error));
    return this;
  }

  Results results(Journal journal) throws IOException {
    return results(journal, TestAttempts.SETTLEMENT);
  }

  /** Overstates the row count, so that there are several files. */
  Results results(Journal journal, Settlement settlement) throws IOException {
    return new Results(journal, journal.spark().parallelize(rows, 2), 20_000, layout, settlement);
  }

  private byte[] bytes(Object[] values) {
    return projection.apply(new GenericInternalRow(values)).copy().getBytes();
  }
}
