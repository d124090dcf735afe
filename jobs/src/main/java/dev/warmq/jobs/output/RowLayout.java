package dev.warmq.jobs.output;

import dev.warmq.client.config.ConfigException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The input's columns that go to the results.
 *
 * @param keyWidth how many leading columns identify a row
 */
public record RowLayout(StructType carried, int keyWidth) implements Serializable {

  /**
   * Make it before any spending.
   *
   * @throws ConfigException if Parquet cannot hold a column
   */
  public RowLayout {
    for (StructField field : carried.fields()) {
      stored(field.dataType(), field.name());
    }
  }

  /** The type under which a column is written. Parquet needs one even where all values are null. */
  static DataType stored(DataType type, String column) {
    if (type instanceof NullType) {
      return DataTypes.StringType;
    } else if (type instanceof ArrayType array) {
      return DataTypes.createArrayType(stored(array.elementType(), column));
    } else if (type instanceof MapType map) {
      return DataTypes.createMapType(
          stored(map.keyType(), column), stored(map.valueType(), column));
    } else if (type instanceof StructType struct && struct.fields().length > 0) {
      return DataTypes.createStructType(
          Arrays.stream(struct.fields())
              .map(
                  part ->
                      DataTypes.createStructField(
                          part.name(), stored(part.dataType(), column), true))
              .toList());
    } else if (type instanceof StructType || type instanceof CalendarIntervalType) {
      throw new ConfigException(
          "The column %s holds %s, which Parquet cannot store. Cast it, or leave it out of input.keep."
              .formatted(column, type.simpleString()));
    }
    return type;
  }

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
