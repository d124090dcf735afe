package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.curiousoddman.rgxgen.RgxGen;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** Makes up the answer to one prompt: always the same, and fit for its schema. */
final class Answers {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int ECHOED_CHARS = 48;
  private static final int NULL_ONE_IN = 5;
  private static final int NUMBER_CHOICES = 100;

  /** From this depth on only what the schema demands is made, so that recursion ends. */
  private static final int SPARSE_DEPTH = 6;

  private static final int MAX_DEPTH = 64;

  private final JsonNode root;
  private final String phrase;
  private final Random random;

  private Answers(JsonNode root, String phrase, long seed) {
    this.root = root;
    this.phrase = phrase;
    random = new Random(seed);
  }

  /** Free text, and each free string under a schema, is the prompt's stamp and its last words. */
  static String to(Prompt prompt) {
    String last = prompt.texts().get(prompt.texts().size() - 1);
    int from = Math.max(0, last.length() - ECHOED_CHARS);
    from += from > 0 && Character.isLowSurrogate(last.charAt(from)) ? 1 : 0;
    String phrase = prompt.stamp() + " " + last.substring(from);
    JsonNode schema = prompt.answerSchema();
    return schema == null
        ? phrase
        : new Answers(schema, phrase, prompt.fingerprint()).value(schema, 0).toString();
  }

  private JsonNode value(JsonNode schema, int depth) {
    Rejection.unless(depth < MAX_DEPTH, "the schema has no finite answer");
    if (schema.has("$ref")) {
      return value(resolve(schema), depth + 1);
    }
    if (schema.has("const")) {
      return schema.path("const");
    }
    if (schema.has("enum")) {
      return schema.path("enum").path(random.nextInt(Math.max(1, schema.path("enum").size())));
    }
    if (schema.has("allOf")) {
      return value(merged(schema), depth + 1);
    }
    JsonNode branches = schema.has("anyOf") ? schema.path("anyOf") : schema.path("oneOf");
    if (!branches.isEmpty() && !schema.has("properties")) {
      return value(choose(branches, depth), depth + 1);
    }
    JsonNode type = schema.path("type");
    String implied = schema.has("properties") ? "object" : schema.has("items") ? "array" : "string";
    return switch ((type.isArray() ? choose(type, depth) : type).asText(implied)) {
      case "object" -> object(schema, depth);
      case "array" -> array(schema, depth);
      case "integer" -> number(schema, BigDecimal.ONE);
      case "number" -> number(schema, new BigDecimal("0.01"));
      case "boolean" -> NODES.booleanNode(random.nextBoolean());
      case "null" -> NODES.nullNode();
      default -> NODES.textNode(string(schema));
    };
  }

  private JsonNode resolve(JsonNode schema) {
    String reference = schema.path("$ref").asText();
    boolean local = reference.equals("#") || reference.startsWith("#/");
    JsonNode target = local ? root.at(reference.substring(1)) : NODES.missingNode();
    Rejection.unless(!target.isMissingNode(), "the schema refers to " + reference);
    return target;
  }

  private JsonNode merged(JsonNode schema) {
    ObjectNode merged = schema.deepCopy();
    for (JsonNode part : merged.remove("allOf")) {
      for (Map.Entry<String, JsonNode> keyword :
          (part.has("$ref") ? resolve(part) : part).properties()) {
        if (keyword.getKey().equals("properties")
            && keyword.getValue() instanceof ObjectNode more) {
          merged.withObjectProperty("properties").setAll(more);
        } else {
          merged.set(keyword.getKey(), keyword.getValue().deepCopy());
        }
      }
    }
    return merged;
  }

  /** One of a list of type names or of schemas; null now and then, where it is among them. */
  private JsonNode choose(JsonNode options, int depth) {
    boolean wantNull = depth >= SPARSE_DEPTH || (depth > 0 && random.nextInt(NULL_ONE_IN) == 0);
    int start = random.nextInt(Math.max(1, options.size()));
    for (int i = 0; i < options.size(); i++) {
      JsonNode option = options.get((start + i) % options.size());
      if ((option.isObject() ? option.path("type") : option).asText().equals("null") == wantNull) {
        return option;
      }
    }
    return options.path(start);
  }

  private JsonNode object(JsonNode schema, int depth) {
    ObjectNode object = NODES.objectNode();
    for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
      if (depth < SPARSE_DEPTH
          || schema
              .path("required")
              .valueStream()
              .anyMatch(n -> n.asText().equals(property.getKey()))) {
        object.set(property.getKey(), value(property.getValue(), depth + 1));
      }
    }
    return object;
  }

  private JsonNode array(JsonNode schema, int depth) {
    JsonNode leading = schema.path("prefixItems");
    int fewest = schema.path("minItems").asInt();
    int usual =
        depth >= SPARSE_DEPTH ? 0 : leading.isEmpty() ? 1 + random.nextInt(2) : leading.size();
    int size = Math.max(fewest, Math.min(usual, schema.path("maxItems").asInt(usual)));
    boolean unique = schema.path("uniqueItems").asBoolean();
    ArrayNode array = NODES.arrayNode();
    for (int tries = 0; array.size() < size && tries < NUMBER_CHOICES * size; tries++) {
      JsonNode items = leading.has(array.size()) ? leading.get(array.size()) : schema.path("items");
      JsonNode item =
          unique && tries > 0
              ? new Answers(root, tries + " " + phrase, random.nextLong()).value(items, depth + 1)
              : value(items, depth + 1);
      if (!unique || array.valueStream().noneMatch(item::equals)) {
        array.add(item);
      }
    }
    return array;
  }

  private JsonNode number(JsonNode schema, BigDecimal usualStep) {
    BigDecimal step =
        schema.has("multipleOf") ? schema.path("multipleOf").decimalValue() : usualStep;
    Rejection.unless(step.signum() > 0, "multipleOf must be positive");
    long low = Long.MIN_VALUE / 2;
    long high = Long.MAX_VALUE / 2;
    if (schema.has("minimum")) {
      low = steps(schema.path("minimum"), step, RoundingMode.CEILING);
    }
    if (schema.has("exclusiveMinimum")) {
      low = steps(schema.path("exclusiveMinimum"), step, RoundingMode.FLOOR) + 1;
    }
    if (schema.has("maximum")) {
      high = steps(schema.path("maximum"), step, RoundingMode.FLOOR);
    }
    if (schema.has("exclusiveMaximum")) {
      high = steps(schema.path("exclusiveMaximum"), step, RoundingMode.CEILING) - 1;
    }
    long first = Math.max(low, Math.min(0, high - NUMBER_CHOICES));
    long chosen = first + random.nextLong(Math.max(1, Math.min(NUMBER_CHOICES, high - first + 1)));
    return NODES.numberNode(step.multiply(BigDecimal.valueOf(chosen)));
  }

  private static long steps(JsonNode bound, BigDecimal step, RoundingMode rounding) {
    double steps = bound.decimalValue().divide(step, 0, rounding).doubleValue();
    return (long) Math.max(Long.MIN_VALUE / 2.0, Math.min(Long.MAX_VALUE / 2.0, steps));
  }

  private String string(JsonNode schema) {
    if (schema.has("pattern")) {
      return RgxGen.parse(schema.path("pattern").asText()).generate(random);
    }
    return switch (schema.path("format").asText()) {
      case "date" -> date();
      case "date-time" -> date() + "T12:00:00Z";
      case "time" -> "12:00:00Z";
      case "duration" -> "P" + random.nextInt(NUMBER_CHOICES) + "D";
      case "email" -> "someone@example.com";
      case "hostname" -> "example.com";
      case "uri" -> "https://example.com/";
      case "ipv4" -> "192.0.2.1";
      case "ipv6" -> "2001:db8::1";
      case "uuid" -> new UUID(random.nextLong(), random.nextLong()).toString();
      default -> fitted(schema);
    };
  }

  private String date() {
    return LocalDate.of(2020, 1, 1).plusDays(random.nextInt(3650)).toString();
  }

  private String fitted(JsonNode schema) {
    int length = phrase.codePointCount(0, phrase.length());
    int kept = Math.min(length, schema.path("maxLength").asInt(length));
    return phrase.substring(0, phrase.offsetByCodePoints(0, kept))
        + ".".repeat(Math.max(0, schema.path("minLength").asInt() - kept));
  }
}
