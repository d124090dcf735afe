package dev.warmq.jobs.input;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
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

  /** The type with text in place of the null type, which Parquet cannot store. */
  static DataType writable(DataType type) {
    if (type instanceof NullType) {
      return DataTypes.StringType;
    } else if (type instanceof ArrayType list) {
      return new ArrayType(writable(list.elementType()), list.containsNull());
    } else if (type instanceof MapType map) {
      return new MapType(map.keyType(), writable(map.valueType()), map.valueContainsNull());
    } else if (type instanceof StructType struct) {
      return new StructType(
          Arrays.stream(struct.fields())
              .map(
                  f ->
                      new StructField(f.name(), writable(f.dataType()), f.nullable(), f.metadata()))
              .toArray(StructField[]::new));
    }
    return type;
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
