package dev.warmq.jobs.estimate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.warmq.jobs.job.PromptSpec;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Guesses how long an answer is before any has been bought. */
final class AnswerLength {
  private static final double FREE_TEXT_TOKENS = 200;
  private static final double STRING_BYTES = 80;
  private static final double FORMATTED_STRING_BYTES = 20;
  private static final double SCALAR_BYTES = 5;
  private static final int LIST_ITEMS = 3;

  /** JSON's punctuation makes for short tokens. */
  private static final double BYTES_PER_TOKEN = 3.5;

  // These end the walk of a schema that refers to itself.
  private static final int MOST_REFERENCES_DEEP = 3;
  private static final int MOST_VISITS = 10_000;

  private final JsonNode root;
  private int visits;

  private AnswerLength(JsonNode root) {
    this.root = root;
  }

  /** In tokens: as long as the examples' answers, or else as a usual instance of the schema. */
  static double guess(PromptSpec prompt) {
    String schema = prompt.schemaJson();
    double tokens = FREE_TEXT_TOKENS;
    if (!prompt.examples().isEmpty()) {
      tokens =
          prompt.examples().stream()
                  .mapToInt(example -> example.output().getBytes(StandardCharsets.UTF_8).length)
                  .average()
                  .orElseThrow()
              / BYTES_PER_TOKEN;
    } else if (schema != null) {
      JsonNode root = parse(schema);
      tokens = new AnswerLength(root).bytes(root, 0) / BYTES_PER_TOKEN;
    }
    return Math.min(Math.max(1, tokens), prompt.maxOutputTokens());
  }

  private double bytes(JsonNode schema, int references) {
    if (++visits > MOST_VISITS || references > MOST_REFERENCES_DEEP) {
      return SCALAR_BYTES;
    }
    String reference = schema.path("$ref").asText();
    if (reference.equals("#") || reference.startsWith("#/")) {
      return bytes(root.at(reference.substring(1)), references + 1);
    }
    if (schema.has("const")) {
      return schema.path("const").toString().length();
    }
    if (!schema.path("enum").isEmpty()) {
      return (double) schema.path("enum").toString().length() / schema.path("enum").size();
    }
    JsonNode choices = schema.has("anyOf") ? schema.path("anyOf") : schema.path("oneOf");
    double combined =
        choices.valueStream().mapToDouble(choice -> bytes(choice, references)).max().orElse(0)
            + schema.path("allOf").valueStream().mapToDouble(all -> bytes(all, references)).sum();
    if (schema.has("properties")) {
      return Math.max(combined, object(schema, references));
    }
    if (combined > 0) {
      return combined;
    }
    if (schema.has("items")) {
      int items = Math.min(LIST_ITEMS, schema.path("maxItems").asInt(LIST_ITEMS));
      return 2
          + Math.max(items, schema.path("minItems").asInt())
              * (bytes(schema.path("items"), references) + 1);
    }
    return scalar(schema);
  }

  private double object(JsonNode schema, int references) {
    double bytes = 1;
    for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
      bytes += "\"\":,".length() + property.getKey().length();
      bytes += bytes(property.getValue(), references);
    }
    return bytes;
  }

  private static double scalar(JsonNode schema) {
    String types = schema.path("type").toString();
    if (!types.isEmpty() && !types.matches(".*(string|object|array).*")) {
      return SCALAR_BYTES;
    }
    double usual =
        schema.has("format") || schema.has("pattern") ? FORMATTED_STRING_BYTES : STRING_BYTES;
    return Math.max(
        schema.path("minLength").asDouble(),
        Math.min(usual, schema.path("maxLength").asDouble(usual)));
  }

  private static JsonNode parse(String schema) {
    try {
      return new JsonMapper().readTree(schema);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
