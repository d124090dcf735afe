package dev.warmq.jobs.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A column type for JSON, in which each row's value is what that row has. A type for the whole
 * column would let one row change the prompts of all the others.
 */
public final class JsonValue {
  /** A string as it is, or else any other value as JSON text. */
  public static final StructType TYPE =
      new StructType()
          .add("warmq_string", DataTypes.StringType)
          .add("warmq_json", DataTypes.StringType);

  static final int STRING = 0;
  static final int JSON = 1;

  // Beyond any double. A larger exponent is not written out in zeros.
  private static final int LARGEST_SCALE = 400;

  private JsonValue() {}

  /** The name of the column that stands in for this one in a prompt. It is unique in any case. */
  public static String columnFor(String name) {
    return "warmq_json_" + HexFormat.of().formatHex(name.getBytes(UTF_8));
  }

  /** Where a prompt finds the column. */
  static int indexIn(StructType schema, String name) {
    String standIn = columnFor(name);
    return schema.fieldIndex(Arrays.asList(schema.fieldNames()).contains(standIn) ? standIn : name);
  }

  public static @Nullable Row row(JsonNode given) {
    JsonNode value = spelled(given);
    if (value.isNull() || value.isMissingNode()) {
      return null;
    }
    return RowFactory.create(value.textValue(), value.isTextual() ? null : Values.spell(value));
  }

  /** For a part of a value that {@link #row} has made. */
  static @Nullable InternalRow internalRow(JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return null;
    }
    @Nullable Object[] fields = new Object[TYPE.size()];
    fields[value.isTextual() ? STRING : JSON] = UTF8String.fromString(Values.spell(value));
    return new GenericInternalRow(fields);
  }

  /** The field with this name, or else the first that has it in another letter case. */
  public static JsonNode field(JsonNode object, String name) {
    return object.has(name)
        ? object.path(name)
        : object
            .propertyStream()
            .filter(field -> field.getKey().strip().equalsIgnoreCase(name.strip()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(MissingNode.getInstance());
  }

  /** Gives fractions the spelling that a column of doubles has, with every digit kept. */
  private static JsonNode spelled(JsonNode value) {
    if (value.isArray()) {
      ArrayNode list = JsonNodeFactory.instance.arrayNode(value.size());
      value.forEach(item -> list.add(spelled(item)));
      return list;
    } else if (value.isObject()) {
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      value.forEachEntry((key, field) -> object.set(key, spelled(field)));
      return object;
    } else if (value.isBigDecimal()
        && Math.abs((long) value.decimalValue().scale()) > LARGEST_SCALE) {
      return TextNode.valueOf(value.asText());
    }
    return value.isFloatingPointNumber() ? Values.number(value.asText()) : value;
  }
}
