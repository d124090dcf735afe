package dev.warmq.jobs.output;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.job.Input;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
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

  /**
   * Names a row by its id and any task, as text, so that it is the same whatever their types and
   * the other columns. The history stores it.
   */
  Hash hash(byte[] bytes) {
    UnsafeRow row = decode(bytes);
    StructField[] fields = carried.fields();
    List<String> parts = new ArrayList<>(2);
    for (int column = 0; column < Math.min(2, fields.length); column++) {
      if (column == 0 || fields[column].name().equals(Input.TASK)) {
        Object value = row.get(column, fields[column].dataType());
        parts.add(
            value instanceof byte[] binary
                ? HexFormat.of().formatHex(binary)
                : String.valueOf(value));
      }
    }
    return Hash.ROOT.then(parts);
  }

  /** The carried columns and then a table's own. One with an own column's name gets a prefix. */
  StructType followedBy(StructType own) {
    Set<String> reserved = Set.of(own.fieldNames());
    Set<String> taken = new HashSet<>(reserved);
    Arrays.stream(carried.fieldNames()).map(RowLayout::lower).forEach(taken::add);
    List<StructField> fields = new ArrayList<>();
    for (StructField field : carried.fields()) {
      String name = field.name();
      if (reserved.contains(lower(name))) {
        do {
          name = "input_" + name;
        } while (!taken.add(lower(name)));
      }
      fields.add(DataTypes.createStructField(name, field.dataType().asNullable(), true));
    }
    fields.addAll(List.of(own.fields()));
    return DataTypes.createStructType(fields);
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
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
