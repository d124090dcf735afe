package dev.warmq.jobs.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.warmq.client.config.CanonicalJson;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.render.ColumnJson;
import dev.warmq.jobs.render.JsonValue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says when two answers are the same, and when one is the expected one. */
final class Answers {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build();

  /** How a row fares against its expected answer. */
  enum Grade {
    RIGHT,
    WRONG,
    /** The row expects nothing, or is still pending. */
    NONE,
    /** One value is expected, and nothing says which of the answer's fields should have it. */
    UNCLEAR
  }

  private Answers() {}

  /** JSON as a tree, and anything else as text without its outer blanks. */
  static JsonNode parse(String text) {
    try {
      JsonNode json = JSON.readTree(text);
      return json.isMissingNode() ? TextNode.valueOf("") : json;
    } catch (JacksonException | NumberFormatException notJson) {
      return TextNode.valueOf(text.strip());
    }
  }

  static Hash digest(JsonNode answer) {
    return Hash.of(CanonicalJson.of(answer).getBytes(UTF_8));
  }

  /** An expected object stands for the whole answer, and any other value for one field of it. */
  static Grade grade(JsonNode answer, JsonNode expected, String column) {
    JsonNode given = answer;
    if (answer.isObject() && !unquoted(expected).isObject()) {
      given = answer.size() == 1 ? answer.elements().next() : field(answer, column);
    }

    if (given == null) {
      return Grade.UNCLEAR;
    }
    // Two texts are never read as numbers: clause 1.10 is not clause 1.1.
    boolean same =
        given.isTextual() && expected.isTextual()
            ? given.textValue().strip().equals(expected.textValue().strip())
            : digest(withoutNulls(unquoted(given)))
                .equals(digest(withoutNulls(unquoted(expected))));
    return same ? Grade.RIGHT : Grade.WRONG;
  }

  /** Whether the value is an object, or its text, with an expected answer for some of the tasks. */
  static boolean isKeyedBy(JsonNode expected, Set<String> tasks) {
    return unquoted(expected)
        .propertyStream()
        .anyMatch(field -> tasks.stream().anyMatch(field.getKey()::equalsIgnoreCase));
  }

  /** The field of an object, or of its text, that has this name in any letter case. */
  static @Nullable JsonNode field(JsonNode value, String name) {
    JsonNode field = JsonValue.field(unquoted(value), name);
    return field.isMissingNode() ? null : field;
  }

  private static JsonNode withoutNulls(JsonNode value) {
    JsonNode copy = value.deepCopy();
    ColumnJson.dropNulls(copy);
    return copy;
  }

  private static JsonNode unquoted(JsonNode value) {
    return value.isTextual() ? parse(value.textValue()) : value;
  }
}
