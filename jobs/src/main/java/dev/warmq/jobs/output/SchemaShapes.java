package dev.warmq.jobs.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.warmq.jobs.output.Shape.Scalar;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the shape that holds every answer a JSON Schema allows, or else settles for JSON text. */
final class SchemaShapes {
  private static final int MAX_DEPTH = 48;
  // References can make a short schema describe exponentially many columns.
  private static final int MAX_VISITS = 10_000;

  private final JsonNode root;
  private final Set<JsonNode> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
  private int visits;

  private SchemaShapes(JsonNode root) {
    this.root = root;
  }

  static Shape of(JsonNode schema) {
    return new SchemaShapes(schema).shape(schema);
  }

  private Shape shape(JsonNode schema) {
    return union(alternatives(schema));
  }

  /** The shapes that a value may have. Null is left out, since every column is nullable. */
  private List<Shape> alternatives(JsonNode schema) {
    if (++visits > MAX_VISITS || enclosing.size() >= MAX_DEPTH || !enclosing.add(schema)) {
      return List.of(Scalar.JSON);
    }
    try {
      List<Shape> own = stated(schema);
      List<List<Shape>> constraints = new ArrayList<>(List.of(own));
      if (schema.has("$ref")) {
        constraints.add(alternatives(target(schema.get("$ref").asText())));
      }
      schema.path("allOf").forEach(part -> constraints.add(alternatives(part)));
      for (String keyword : List.of("anyOf", "oneOf")) {
        if (schema.has(keyword)) {
          List<Shape> options = new ArrayList<>();
          schema.get(keyword).forEach(option -> options.addAll(alternatives(option)));
          constraints.add(options);
        }
      }
      // All constraints hold at once, so one that says nothing of the type does not widen it.
      constraints.removeIf(
          shapes -> !shapes.isEmpty() && shapes.stream().allMatch(Scalar.JSON::equals));
      return constraints.isEmpty()
          ? List.of(Scalar.JSON)
          : constraints.stream().flatMap(List::stream).toList();
    } finally {
      enclosing.remove(schema);
    }
  }

  private JsonNode target(String reference) {
    return reference.equals("#") || reference.startsWith("#/")
        ? root.at(
            URLDecoder.decode(reference.substring(1).replace("+", "%2B"), StandardCharsets.UTF_8))
        : MissingNode.getInstance();
  }

  private List<Shape> stated(JsonNode schema) {
    if (schema.has("enum") || schema.has("const")) {
      Stream<JsonNode> values =
          schema.has("enum") ? schema.get("enum").valueStream() : Stream.of(schema.get("const"));
      boolean fractions = schema.path("type").asText().equals("number");
      return values
          .filter(value -> !value.isNull())
          .map(value -> literal(value, fractions))
          .toList();
    }
    JsonNode type = schema.path("type");
    Stream<String> types =
        type.isArray()
            ? type.valueStream().map(JsonNode::asText)
            : Stream.of(type.asText(schema.has("properties") ? "object" : "array"));
    if (type.isMissingNode() && !schema.has("properties") && !schema.has("items")) {
      return List.of(Scalar.JSON);
    }
    return types.filter(name -> !name.equals("null")).map(name -> typed(name, schema)).toList();
  }

  private static Shape literal(JsonNode value, boolean fractions) {
    if (value.isTextual()) {
      return Scalar.STRING;
    } else if (value.isBoolean()) {
      return Scalar.BOOLEAN;
    } else if (value.isFloatingPointNumber() || (value.isNumber() && fractions)) {
      return Scalar.DOUBLE;
    }
    return Scalar.isLong(value) ? Scalar.LONG : Scalar.JSON;
  }

  private Shape typed(String type, JsonNode schema) {
    return switch (type) {
      case "string" -> Scalar.STRING;
      case "boolean" -> Scalar.BOOLEAN;
      case "number" -> Scalar.DOUBLE;
      case "integer" -> exceedsLong(schema) ? Scalar.JSON : Scalar.LONG;
      case "array" ->
          schema.has("prefixItems") || schema.path("items").isArray()
              ? Scalar.JSON
              : new Shape.Array(shape(schema.path("items")));
      case "object" -> object(schema);
      default -> Scalar.JSON;
    };
  }

  private static boolean exceedsLong(JsonNode schema) {
    return Stream.of("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
        .map(schema::path)
        .anyMatch(bound -> bound.isNumber() && !bound.canConvertToLong());
  }

  private Shape object(JsonNode schema) {
    if (schema.has("patternProperties") || schema.path("additionalProperties").isObject()) {
      return Scalar.JSON;
    }
    Map<String, Shape> fields = new LinkedHashMap<>();
    schema.path("properties").forEachEntry((name, property) -> fields.put(name, shape(property)));
    return struct(fields);
  }

  /** Parquet has no empty struct, and Spark reads none whose names differ only in case. */
  private static Shape struct(Map<String, Shape> fields) {
    long distinct =
        fields.keySet().stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().count();
    return fields.isEmpty() || fields.containsKey("") || distinct < fields.size()
        ? Scalar.JSON
        : new Shape.Struct(fields);
  }

  private static Shape union(List<Shape> shapes) {
    return shapes.stream().reduce(SchemaShapes::either).orElse(Scalar.JSON);
  }

  private static Shape either(Shape one, Shape other) {
    if (one.equals(other)) {
      return one;
    } else if (one instanceof Shape.Array left && other instanceof Shape.Array right) {
      return new Shape.Array(either(left.element(), right.element()));
    } else if (one instanceof Shape.Struct left && other instanceof Shape.Struct right) {
      Map<String, Shape> fields = new LinkedHashMap<>(left.fields());
      right.fields().forEach((name, shape) -> fields.merge(name, shape, SchemaShapes::either));
      return struct(fields);
    }
    boolean numbers = Set.of(one, other).equals(Set.of(Scalar.LONG, Scalar.DOUBLE));
    return numbers ? Scalar.DOUBLE : Scalar.JSON;
  }
}
