package dev.warmq.jobs.input;

import java.util.Collection;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Repeats each row for every task. The repeats share their values, so no document is copied. */
final class TaskRows {
  private static final int TASK_INDEX = 1;

  private TaskRows() {}

  /** The schema is that of the result, in which the task's name follows the id. */
  static JavaRDD<InternalRow> explode(
      JavaRDD<InternalRow> rows, StructType schema, Collection<String> tasks) {
    List<UTF8String> names = tasks.stream().map(UTF8String::fromString).toList();
    return rows.flatMap(
        row -> {
          Object[] values = values(row, schema.fields());
          return names.stream().map(name -> withTask(values, name)).iterator();
        });
  }

  private static Object[] values(InternalRow row, StructField[] fields) {
    Object[] values = new Object[fields.length];
    for (int from = 0; from < fields.length - 1; from++) {
      int to = from < TASK_INDEX ? from : from + 1;
      if (!row.isNullAt(from)) {
        Object value = row.get(from, fields[to].dataType());
        // Text with an array of its own hands that array out, where a view would copy each time.
        values[to] = value instanceof UTF8String text ? text.copy() : value;
      }
    }
    return values;
  }

  private static InternalRow withTask(Object[] values, UTF8String name) {
    Object[] copy = values.clone();
    copy[TASK_INDEX] = name;
    return new GenericInternalRow(copy);
  }
}
