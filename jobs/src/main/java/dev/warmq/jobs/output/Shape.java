package dev.warmq.jobs.output;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The column type of one part of an answer, and how its JSON becomes a value of that type. */
sealed interface Shape extends Serializable {
  DataType type();

  /** Converts a value that is not null, or gives null if the type cannot hold it. */
  @Nullable Object fit(JsonNode value, String name, List<String> misfits);

  /** Adds to {@code misfits} the name of each part that it had to leave null. */
  default @Nullable Object convert(@Nullable JsonNode value, String name, List<String> misfits) {
    if (value == null || value.isNull()) {
      return null;
    }
    Object converted = fit(value, name, misfits);
    if (converted == null) {
      misfits.add(name);
    }
    return converted;
  }

  /** A shape without parts. */
  enum Scalar implements Shape {
    STRING,
    BOOLEAN,
    LONG,
    DOUBLE,
    /** JSON text, for what no Parquet type describes. */
    JSON;

    @Override
    public DataType type() {
      return switch (this) {
        case STRING, JSON -> DataTypes.StringType;
        case BOOLEAN -> DataTypes.BooleanType;
        case LONG -> DataTypes.LongType;
        case DOUBLE -> DataTypes.DoubleType;
      };
    }

    @Override
    public @Nullable Object fit(JsonNode value, String name, List<String> misfits) {
      return switch (this) {
        case STRING -> value.isTextual() ? UTF8String.fromString(value.textValue()) : null;
        case BOOLEAN -> value.isBoolean() ? Boolean.valueOf(value.booleanValue()) : null;
        case LONG -> isLong(value) ? Long.valueOf(value.longValue()) : null;
        case DOUBLE -> isDouble(value) ? Double.valueOf(value.doubleValue()) : null;
        case JSON -> UTF8String.fromString(value.toString());
      };
    }

    static boolean isLong(JsonNode value) {
      return value.canConvertToLong() && value.canConvertToExactIntegral();
    }

    /** A fraction takes the nearest double, as in any JSON reader, but a whole number is exact. */
    private static boolean isDouble(JsonNode value) {
      double nearest = value.doubleValue();
      if (!value.isNumber() || Double.isInfinite(nearest)) {
        return false;
      }
      return value.isIntegralNumber()
          ? new BigDecimal(nearest).compareTo(value.decimalValue()) == 0
          : nearest != 0 || value.decimalValue().signum() == 0;
    }
  }

  /** An object with known properties, in the schema's order. */
  record Struct(Map<String, Shape> fields) implements Shape {
    @Override
    public DataType type() {
      return DataTypes.createStructType(
          fields.entrySet().stream()
              .map(
                  field ->
                      DataTypes.createStructField(field.getKey(), field.getValue().type(), true))
              .toList());
    }

    @Override
    public @Nullable Object fit(JsonNode value, String name, List<String> misfits) {
      if (!value.isObject()) {
        return null;
      }
      List<@Nullable Object> values = new ArrayList<>(fields.size());
      fields.forEach((key, shape) -> values.add(shape.convert(value.get(key), key, misfits)));
      return new GenericInternalRow(values.toArray());
    }
  }

  /** An array whose elements have one shape. */
  record Array(Shape element) implements Shape {
    @Override
    public DataType type() {
      return DataTypes.createArrayType(element.type());
    }

    @Override
    public @Nullable Object fit(JsonNode value, String name, List<String> misfits) {
      if (!value.isArray()) {
        return null;
      }
      List<@Nullable Object> values = new ArrayList<>(value.size());
      value.forEach(item -> values.add(element.convert(item, name, misfits)));
      return new GenericArrayData(values.toArray());
    }
  }
}
