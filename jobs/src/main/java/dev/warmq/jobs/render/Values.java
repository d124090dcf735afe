package dev.warmq.jobs.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.warmq.client.config.ConfigException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/**
 * Spells the values of one column. The spelling decides request hashes, so it depends on no locale,
 * time zone, Spark line or JDK, and changing it would buy stored answers again.
 */
final class Values {
  private static final JsonMapper SORTED_JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxStringLength(Integer.MAX_VALUE)
                          .maxNumberLength(Integer.MAX_VALUE)
                          .build())
                  .build())
          .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();
  private static final char REPLACEMENT = 0xFFFD;

  private interface Reader {
    JsonNode read(SpecializedGetters from, int index);
  }

  private final String column;
  private final DataType type;
  private final boolean isJson;
  private final boolean normalize;
  private final Reader reader;
  private final Memo<byte[]> recentTexts;

  Values(String column, DataType type, boolean normalize, Memo<byte[]> recentTexts) {
    this.column = column;
    this.type = type;
    this.isJson = type.equals(JsonValue.TYPE);
    this.normalize = normalize;
    this.reader = reader(type);
    this.recentTexts = recentTexts;
  }

  static boolean isText(DataType type) {
    return type instanceof StringType || type instanceof BinaryType;
  }

  /** The value as valid UTF-8; null for a null or NaN. */
  byte @Nullable [] text(SpecializedGetters from, int index) {
    if (isJson && !from.isNullAt(index)) {
      InternalRow value = from.getStruct(index, JsonValue.TYPE.size());
      if (!value.isNullAt(JsonValue.STRING)) {
        return checkedText(value.getUTF8String(JsonValue.STRING).getBytes());
      }
    }
    if (!isText(type)) {
      JsonNode value = json(from, index);
      return value.isNull() ? null : spell(value).getBytes(UTF_8);
    }
    if (from.isNullAt(index)) {
      return null;
    }
    return checkedText(bytes(type, from, index));
  }

  private byte[] checkedText(byte[] stored) {
    PromptLimits.checkValue(column, stored.length);
    return recentTexts.get(stored, this::checked);
  }

  /** The value as valid UTF-8; a null or NaN fails the row. */
  byte[] requiredText(SpecializedGetters from, int index) {
    byte[] text = text(from, index);
    if (text == null) {
      throw new BadRow(
          "Column '%s' is %s".formatted(column, from.isNullAt(index) ? "null" : "NaN"));
    }
    return text;
  }

  /** The value as a tree in which structs keep their order, and a NaN is null. */
  JsonNode json(SpecializedGetters from, int index) {
    return reader.read(from, index);
  }

  private byte[] checked(byte[] stored) {
    String text = decode(stored);
    return normalize ? text.getBytes(UTF_8) : stored;
  }

  private String decode(byte[] stored) {
    String text = new String(stored, UTF_8);
    if (text.indexOf(REPLACEMENT) >= 0 && !Arrays.equals(text.getBytes(UTF_8), stored)) {
      throw new BadRow("Column '%s' is not valid UTF-8".formatted(column));
    }
    return normalize ? normalized(text) : text;
  }

  private static String normalized(String text) {
    String lines = text.lines().map(String::stripTrailing).collect(Collectors.joining("\n"));
    return Normalizer.normalize(lines.stripTrailing(), Normalizer.Form.NFC);
  }

  private static byte[] bytes(DataType of, SpecializedGetters from, int index) {
    return of instanceof BinaryType ? from.getBinary(index) : from.getUTF8String(index).getBytes();
  }

  static String spell(JsonNode value) {
    try {
      return value.isTextual() ? value.textValue() : SORTED_JSON.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Reader reader(DataType of) {
    Reader present = presentReader(of);
    return (from, i) -> from.isNullAt(i) ? NullNode.getInstance() : present.read(from, i);
  }

  private Reader presentReader(DataType of) {
    if (isText(of)) {
      return (from, i) -> TextNode.valueOf(decode(bytes(of, from, i)));
    } else if (of.equals(JsonValue.TYPE)) {
      return (from, i) -> parsed(from.getStruct(i, JsonValue.TYPE.size()));
    } else if (of instanceof NullType) {
      return (from, i) -> NullNode.getInstance();
    } else if (of instanceof BooleanType) {
      return (from, i) -> BooleanNode.valueOf(from.getBoolean(i));
    } else if (of instanceof ByteType) {
      return (from, i) -> LongNode.valueOf(from.getByte(i));
    } else if (of instanceof ShortType) {
      return (from, i) -> LongNode.valueOf(from.getShort(i));
    } else if (of instanceof IntegerType) {
      return (from, i) -> LongNode.valueOf(from.getInt(i));
    } else if (of instanceof LongType) {
      return (from, i) -> LongNode.valueOf(from.getLong(i));
    } else if (of instanceof FloatType) {
      return (from, i) -> number(NumberOutput.toString(from.getFloat(i), true));
    } else if (of instanceof DoubleType) {
      // The JDK's own digits differ between 17 and 19.
      return (from, i) -> number(NumberOutput.toString(from.getDouble(i), true));
    } else if (of instanceof DecimalType decimal) {
      return (from, i) ->
          DecimalNode.valueOf(
              from.getDecimal(i, decimal.precision(), decimal.scale()).toJavaBigDecimal());
    } else if (of instanceof DateType) {
      return (from, i) -> iso(LocalDate.ofEpochDay(from.getInt(i)));
    } else if (of instanceof TimestampType) {
      return (from, i) -> iso(dateTime(from.getLong(i)) + "Z");
    } else if (of instanceof TimestampNTZType) {
      return (from, i) -> iso(dateTime(from.getLong(i)));
    } else if (of instanceof DayTimeIntervalType) {
      return (from, i) -> iso(Duration.of(from.getLong(i), ChronoUnit.MICROS));
    } else if (of instanceof YearMonthIntervalType) {
      return (from, i) -> iso(Period.ofMonths(from.getInt(i)).normalized());
    } else if (of instanceof ArrayType array) {
      return listReader(array);
    } else if (of instanceof MapType map) {
      return mapReader(map);
    } else if (of instanceof StructType struct) {
      return structReader(struct);
    }
    throw new ConfigException(
        "Column '%s' holds the type %s, which a prompt cannot insert. Cast it to text."
            .formatted(column, of.simpleString()));
  }

  private JsonNode parsed(InternalRow value) {
    if (value.isNullAt(JsonValue.JSON)) {
      return TextNode.valueOf(decode(value.getUTF8String(JsonValue.STRING).getBytes()));
    }
    byte[] json = value.getUTF8String(JsonValue.JSON).getBytes();
    PromptLimits.checkValue(column, json.length);
    try {
      JsonNode tree = SORTED_JSON.readTree(json);
      return normalize ? withTextsNormalized(tree) : tree;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode withTextsNormalized(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(withTextsNormalized(field.getValue())));
    } else if (value instanceof ArrayNode list) {
      for (int i = 0; i < list.size(); i++) {
        list.set(i, withTextsNormalized(list.get(i)));
      }
    }
    return value.isTextual() ? TextNode.valueOf(normalized(value.textValue())) : value;
  }

  private Reader listReader(ArrayType of) {
    Reader element = reader(of.elementType());
    return (from, index) -> {
      ArrayData elements = from.getArray(index);
      ArrayNode list = SORTED_JSON.createArrayNode();
      for (int i = 0; i < elements.numElements(); i++) {
        list.add(element.read(elements, i));
      }
      return list;
    };
  }

  private Reader mapReader(MapType of) {
    Reader key = reader(of.keyType());
    Reader value = reader(of.valueType());
    return (from, index) -> {
      MapData entries = from.getMap(index);
      ObjectNode map = SORTED_JSON.createObjectNode();
      for (int i = 0; i < entries.numElements(); i++) {
        String name = spell(key.read(entries.keyArray(), i));
        if (map.replace(name, value.read(entries.valueArray(), i)) != null) {
          throw new BadRow("Column '%s' holds a map with a repeated key".formatted(column));
        }
      }
      return map;
    };
  }

  private Reader structReader(StructType of) {
    String[] names = of.fieldNames();
    List<Reader> fields = new ArrayList<>();
    for (StructField field : of.fields()) {
      fields.add(reader(field.dataType()));
    }
    return (from, index) -> {
      InternalRow values = from.getStruct(index, names.length);
      ObjectNode struct = SORTED_JSON.createObjectNode();
      for (int i = 0; i < names.length; i++) {
        struct.set(names[i], fields.get(i).read(values, i));
      }
      return struct;
    };
  }

  static JsonNode number(String digits) {
    if (digits.equals("NaN")) {
      return NullNode.getInstance();
    } else if (digits.endsWith("Infinity")) {
      return TextNode.valueOf(digits);
    }
    BigDecimal number = new BigDecimal(digits).stripTrailingZeros();
    return DecimalNode.valueOf(number.setScale(Math.max(1, number.scale())));
  }

  private static String dateTime(long micros) {
    Instant instant = Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
        LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
  }

  private static JsonNode iso(Object time) {
    return TextNode.valueOf(time.toString());
  }
}
