package dev.warmq.jobs.plan;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructType;

/** Turns the leading columns of rows into the bytes of an {@link UnsafeRow}, and back. */
public final class RowBytes {
  private final UnsafeProjection projection;

  public RowBytes(StructType leadingColumns) {
    this.projection = UnsafeProjection.create(leadingColumns);
  }

  public byte[] of(InternalRow row) {
    // Without the copy, getBytes returns the projection's own buffer whenever the row fills it.
    return projection.apply(row).copy().getBytes();
  }

  static UnsafeRow read(byte[] bytes, int columns) {
    UnsafeRow row = new UnsafeRow(columns);
    row.pointTo(bytes, bytes.length);
    return row;
  }
}
