package dev.warmq.client.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The one way in which JSON enters a prompt or a hash: compact, keys sorted, numbers without
 * trailing zeros. Changing it would buy all answers again.
 */
public final class CanonicalJson {
  private static final JsonFactory JSON = new JsonFactory();
  private static final Set<String> NAMED_SCHEMAS =
      Set.of("$defs", "definitions", "patternProperties", "dependentSchemas");
  private static final Set<String> LITERALS = Set.of("const", "default", "enum", "examples");

  /** Past this many zeros a number keeps its exponent, so that 1e999999 stays short. */
  private static final int MAX_PLAIN_SCALE = 40;

  /** What an object's keys mean. A property may itself be called "properties". */
  private enum Keys {
    DATA,
    KEYWORDS,
    PROPERTY_NAMES,
    SCHEMA_NAMES;

    Keys under(String key) {
      return switch (this) {
        case DATA -> DATA;
        case PROPERTY_NAMES, SCHEMA_NAMES -> KEYWORDS;
        case KEYWORDS -> {
          if (key.equals("properties")) {
            yield PROPERTY_NAMES;
          }
          if (NAMED_SCHEMAS.contains(key)) {
            yield SCHEMA_NAMES;
          }
          yield LITERALS.contains(key) ? DATA : KEYWORDS;
        }
      };
    }
  }

  private CanonicalJson() {}

  public static String of(JsonNode value) {
    return text(value, Keys.DATA);
  }

  /**
   * For a JSON Schema, or an object that holds some. Each {@code properties} keeps its order, which
   * is the order in which the model answers.
   */
  public static String ofSchema(JsonNode schema) {
    return text(schema, Keys.KEYWORDS);
  }

  private static String text(JsonNode value, Keys keys) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(text)) {
      write(value, keys, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(JsonNode value, Keys keys, JsonGenerator out) throws IOException {
    if (value.isObject()) {
      List<Map.Entry<String, JsonNode>> fields = new ArrayList<>(value.properties());
      if (keys != Keys.PROPERTY_NAMES) {
        fields.sort(Map.Entry.comparingByKey());
      }
      out.writeStartObject();
      for (Map.Entry<String, JsonNode> field : fields) {
        out.writeFieldName(field.getKey());
        write(field.getValue(), keys.under(field.getKey()), out);
      }
      out.writeEndObject();
    } else if (value.isArray()) {
      out.writeStartArray();
      for (JsonNode item : value) {
        write(item, keys, out);
      }
      out.writeEndArray();
    } else if (value.isNumber() && (value.isBigDecimal() || Double.isFinite(value.doubleValue()))) {
      // Through its text, a float keeps the digits that it prints with.
      BigDecimal number = new BigDecimal(value.asText()).stripTrailingZeros();
      boolean plain = Math.abs(number.scale()) <= MAX_PLAIN_SCALE;
      out.writeNumber(plain ? number.toPlainString() : number.toString());
    } else if (value.isBoolean()) {
      out.writeBoolean(value.booleanValue());
    } else if (value.isNull()) {
      out.writeNull();
    } else {
      out.writeString(value.asText());
    }
  }
}
