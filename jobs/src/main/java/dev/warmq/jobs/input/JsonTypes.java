package dev.warmq.jobs.input;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Gives a type to the JSON values that are kept or filtered on. Where no type would hold them all
 * unchanged, they become JSON text. No prompt is made from these.
 */
final class JsonTypes {
  /** Stands for integers that a double holds exactly, until {@link #finished} makes them longs. */
  private static final DataType SMALL_INTEGER = DataTypes.IntegerType;

  private static final int DOUBLE_BITS = 53;
  private static final DecimalType LARGE_INTEGER = DataTypes.createDecimalType(38, 0);

  // Past these, an object is a map from data to values, or too deep for Parquet's readers.
  private static final int MOST_FIELDS = 1000;
  private static final int MOST_LEVELS = 48;

  private JsonTypes() {}

  static DataType of(JsonNode value) {
    return of(value, 0);
  }

  /** The type that holds the values of both. */
  static DataType merge(DataType one, DataType other) {
    if (one.equals(other) || other instanceof NullType) {
      return one;
    } else if (one instanceof NullType) {
      return other;
    } else if (one instanceof ArrayType a && other instanceof ArrayType b) {
      return DataTypes.createArrayType(merge(a.elementType(), b.elementType()));
    } else if (one instanceof StructType a && other instanceof StructType b) {
      Map<String, DataType> fields = new TreeMap<>();
      for (StructType struct : new StructType[] {a, b}) {
        for (StructField field : struct.fields()) {
          fields.merge(field.name(), field.dataType(), JsonTypes::merge);
        }
      }
      return struct(fields);
    }
    return holds(one, other) ? one : holds(other, one) ? other : DataTypes.StringType;
  }

  /** The type of the column, once all its values are merged. */
  static DataType finished(DataType type) {
    if (type instanceof ArrayType list) {
      return DataTypes.createArrayType(finished(list.elementType()));
    } else if (type instanceof StructType struct && struct.size() > 0) {
      StructType finished = new StructType();
      for (StructField field : struct.fields()) {
        finished = finished.add(field.name(), finished(field.dataType()));
      }
      return finished;
    } else if (type instanceof StructType || type instanceof NullType) {
      return DataTypes.StringType;
    }
    return type.equals(SMALL_INTEGER) ? DataTypes.LongType : type;
  }

  /** The value as a {@code Row} holds it in a column of a finished type. */
  static @Nullable Object convert(JsonNode value, DataType type) {
    if (value.isNull() || value.isMissingNode()) {
      return null;
    } else if (type instanceof ArrayType list) {
      return value.valueStream().map(item -> convert(item, list.elementType())).toArray();
    } else if (type instanceof StructType struct) {
      return RowFactory.create(
          Arrays.stream(struct.fields())
              .map(field -> convert(value.path(field.name()), field.dataType()))
              .toArray());
    } else if (type.equals(DataTypes.LongType)) {
      return value.longValue();
    } else if (type.equals(DataTypes.DoubleType)) {
      return value.doubleValue();
    } else if (type.equals(LARGE_INTEGER)) {
      return value.decimalValue();
    } else if (type.equals(DataTypes.BooleanType)) {
      return value.booleanValue();
    }
    return value.isValueNode() ? value.asText() : value.toString();
  }

  private static DataType of(JsonNode value, int level) {
    if (value.isNull() || value.isMissingNode()) {
      return DataTypes.NullType;
    } else if (value.isArray() && level < MOST_LEVELS) {
      return DataTypes.createArrayType(
          value
              .valueStream()
              .map(item -> of(item, level + 1))
              .reduce(DataTypes.NullType, JsonTypes::merge));
    } else if (value.isObject() && level < MOST_LEVELS) {
      Map<String, DataType> fields = new TreeMap<>();
      value.forEachEntry((key, field) -> fields.put(key, of(field, level + 1)));
      return struct(fields);
    } else if (value.isIntegralNumber() && value.canConvertToLong()) {
      return value.bigIntegerValue().bitLength() <= DOUBLE_BITS
          ? SMALL_INTEGER
          : DataTypes.LongType;
    } else if (value.isIntegralNumber()
        && value.decimalValue().precision() <= LARGE_INTEGER.precision()) {
      return LARGE_INTEGER;
    } else if (value.isFloatingPointNumber()) {
      return DataTypes.DoubleType;
    }
    return value.isBoolean() ? DataTypes.BooleanType : DataTypes.StringType;
  }

  private static DataType struct(Map<String, DataType> fields) {
    StructType struct =
        new StructType(
            fields.entrySet().stream()
                .map(field -> DataTypes.createStructField(field.getKey(), field.getValue(), true))
                .toArray(StructField[]::new));
    boolean usable =
        fields.isEmpty() || fields.size() <= MOST_FIELDS && Types.hasUsableNames(struct);
    return usable ? struct : DataTypes.StringType;
  }

  private static boolean holds(DataType wide, DataType narrow) {
    boolean integers = wide.equals(DataTypes.LongType) || wide.equals(LARGE_INTEGER);
    return narrow.equals(SMALL_INTEGER) && (integers || wide.equals(DataTypes.DoubleType))
        || narrow.equals(DataTypes.LongType) && wide.equals(LARGE_INTEGER);
  }
}
