package dev.warmq.jobs.render;

import dev.warmq.jobs.job.Input;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Something that a prompt inserts, bound to its place in the row. */
public interface Slot {
  /** Null for a null or NaN. */
  byte @Nullable [] text(InternalRow row);

  /** Fails the row for a null or NaN. */
  byte[] requiredText(InternalRow row);

  /** What a job's template or field means by this name. */
  static Slot named(Input input, StructType schema, String name, boolean normalize) {
    return input.isTask(name)
        ? new Questions(
            input.tasks(),
            schema.fieldIndex(Input.TASK),
            column -> named(input, schema, column, normalize))
        : of(schema, JsonValue.indexIn(schema, name), name, normalize, Memo.small());
  }

  /**
   * A column, or a field of a struct.
   *
   * @param label what errors call it
   */
  static Slot of(
      StructType schema, int index, String label, boolean normalize, Memo<byte[]> recent) {
    Values values = new Values(label, schema.fields()[index].dataType(), normalize, recent);
    return new Slot() {
      @Override
      public byte @Nullable [] text(InternalRow row) {
        return values.text(row, index);
      }

      @Override
      public byte[] requiredText(InternalRow row) {
        return values.requiredText(row, index);
      }
    };
  }
}
