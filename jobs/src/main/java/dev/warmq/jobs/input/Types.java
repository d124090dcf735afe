package dev.warmq.jobs.input;

import dev.warmq.client.config.ConfigException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reconciles column types. Spark's null type stands for a column that holds no value. */
final class Types {
  private static final List<DataType> INTEGERS =
      List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

  private Types() {}

  /**
   * The type under which the results hold a column. Parquet cannot store the null type, so text
   * takes its place.
   *
   * @throws ConfigException if they cannot hold it
   */
  static DataType writable(DataType type, String column) {
    if (type instanceof NullType) {
      return DataTypes.StringType;
    } else if (type instanceof ArrayType list) {
      return new ArrayType(writable(list.elementType(), column), list.containsNull());
    } else if (type instanceof MapType map) {
      return new MapType(
          writable(map.keyType(), column),
          writable(map.valueType(), column),
          map.valueContainsNull());
    } else if (type instanceof StructType struct && hasUsableNames(struct)) {
      return new StructType(
          Arrays.stream(struct.fields())
              .map(
                  f ->
                      new StructField(
                          f.name(), writable(f.dataType(), column), f.nullable(), f.metadata()))
              .toArray(StructField[]::new));
    } else if (type instanceof StructType || type instanceof CalendarIntervalType) {
      throw new ConfigException(
          "Column '%s' holds %s, which the results cannot store. Cast it, or leave it out of input.keep."
              .formatted(column, type.simpleString()));
    }
    return type;
  }

  /** Parquet has no empty struct, and Spark reads none whose names differ only in case. */
  static boolean hasUsableNames(StructType struct) {
    long names =
        Arrays.stream(struct.fieldNames())
            .map(name -> name.toLowerCase(Locale.ROOT))
            .distinct()
            .count();
    return names > 0 && names == struct.size();
  }

  /** The type that holds the values of both and spells them unchanged; null if there is none. */
  static @Nullable DataType common(DataType one, DataType other) {
    if (one.equals(other) || other instanceof NullType) {
      return one;
    } else if (one instanceof NullType) {
      return other;
    } else if (INTEGERS.contains(one) && INTEGERS.contains(other)) {
      return INTEGERS.get(Math.max(INTEGERS.indexOf(one), INTEGERS.indexOf(other)));
    } else if (one instanceof ArrayType a && other instanceof ArrayType b) {
      DataType element = common(a.elementType(), b.elementType());
      return element == null ? null : DataTypes.createArrayType(element);
    } else if (one instanceof StructType a
        && other instanceof StructType b
        && Arrays.equals(a.fieldNames(), b.fieldNames())) {
      StructType merged = new StructType();
      for (StructField field : a.fields()) {
        DataType type = common(field.dataType(), b.apply(field.name()).dataType());
        if (type == null) {
          return null;
        }
        merged = merged.add(field.name(), type);
      }
      return merged;
    }
    return null;
  }
}
