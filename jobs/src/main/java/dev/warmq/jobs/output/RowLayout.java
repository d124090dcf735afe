package dev.warmq.jobs.output;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * The input's columns that go to the results.
 *
 * @param keyWidth how many leading columns identify a row
 */
public record RowLayout(StructType carried, int keyWidth) implements Serializable {

  public UnsafeRow decode(byte[] bytes) {
    UnsafeRow row = new UnsafeRow(carried.size());
    row.pointTo(bytes, bytes.length);
    return row;
  }

  /** The row's key, for a message. */
  String id(byte[] bytes) {
    List<String> parts = new ArrayList<>();
    for (int column = 0; column < keyWidth; column++) {
      DataType type = carried.fields()[column].dataType();
      Object value = CatalystTypeConverters.convertToScala(decode(bytes).get(column, type), type);
      parts.add(
          value instanceof byte[] binary
              ? HexFormat.of().formatHex(binary)
              : String.valueOf(value));
    }
    return String.join(" / ", parts);
  }

  /** Orders rows by their keys as Spark would, so that 9 comes before 10. */
  Comparator<byte[]> byKey() {
    Comparator<byte[]> order = (one, other) -> 0;
    for (int i = 0; i < keyWidth; i++) {
      int column = i;
      DataType type = carried.fields()[column].dataType();
      Comparator<Object> values = Comparator.nullsLast(TypeUtils.getInterpretedOrdering(type));
      order = order.thenComparing(bytes -> decode(bytes).get(column, type), values);
    }
    return order;
  }
}
