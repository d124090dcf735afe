package dev.warmq.jobs.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Parses one line of JSON Lines, with every digit of its numbers. */
final class JsonLine {
  private static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  // Python writes NaN.
                  .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private JsonLine() {}

  /**
   * The wanted fields of the line's object, or null if it is not one whole object.
   *
   * @param withTexts if false, a field's string is left empty, which spares decoding a document
   */
  static @Nullable ObjectNode parse(String line, Predicate<String> wanted, boolean withTexts) {
    ObjectNode row = JSON.createObjectNode();
    try (JsonParser parser = JSON.createParser(line)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return null;
      }
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        boolean skipsText = parser.nextToken() == JsonToken.VALUE_STRING && !withTexts;
        if (wanted.test(key)) {
          row.set(key, skipsText ? TextNode.valueOf("") : JSON.<JsonNode>readTree(parser));
        } else {
          parser.skipChildren();
        }
      }
      return parser.nextToken() == null ? row : null;
    } catch (IOException | NumberFormatException malformed) {
      return null;
    }
  }
}
