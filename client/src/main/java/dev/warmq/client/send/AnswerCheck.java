package dev.warmq.client.send;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.networknt.schema.Error;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Validates an answer against the schema that its request carried. */
final class AnswerCheck {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private final Map<Hash, Schema> schemas = new HashMap<>();

  /** Returns what is wrong with the answer, or null if nothing is. */
  @Nullable String problem(Request request, String answer) {
    if (answer.isBlank()) {
      return "the answer is empty";
    }
    for (Segment segment : request.segments()) {
      if (segment.role() == Role.SCHEMA) {
        return problem(
            schemas.computeIfAbsent(segment.digest(), unused -> compile(segment)), answer);
      }
    }
    return null;
  }

  private static @Nullable String problem(Schema schema, String answer) {
    JsonNode json;
    try {
      json = JSON.readTree(answer);
    } catch (JacksonException e) {
      return "the answer is not JSON: " + e.getOriginalMessage();
    } catch (NumberFormatException e) {
      return "the answer holds a number that is out of range";
    }

    List<Error> errors;
    try {
      errors = schema.validate(json);
    } catch (StackOverflowError | RuntimeException e) {
      // Java matches some patterns by recursion, which a long string overflows.
      return "the answer could not be checked against the schema: " + e;
    }
    if (errors.isEmpty()) {
      return null;
    }
    String place = errors.get(0).getInstanceLocation().toString();
    return "the answer does not fit the schema%s: %s"
        .formatted(place.isEmpty() ? "" : " at " + place, errors.get(0).getMessage());
  }

  private static Schema compile(Segment schema) {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
        .getSchema(schema.text());
  }
}
