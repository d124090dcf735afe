package dev.warmq.client.dialect;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import com.networknt.schema.Error;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.warmq.client.config.CanonicalJson;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.config.Setting;
import dev.warmq.client.provider.Provider;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the JSON Schemas of a job before any answer depends on them. */
public final class AnswerSchema {
  private static final SpecificationVersion DRAFT = SpecificationVersion.DRAFT_2020_12;

  /** A schema without any of these admits every answer. */
  private static final List<String> CONSTRAINTS =
      List.of(
          "type properties required enum const $ref anyOf oneOf allOf not if items prefixItems pattern patternProperties"
              .split(" "));

  /** The keys under which vendors' request bodies hold a schema. */
  private static final List<String> WRAPPERS =
      List.of(
          "schema json_schema response_format format function parameters input_schema".split(" "));

  private AnswerSchema() {}

  /** The schema of an answer, taken out of any vendor's wrapper around it. */
  public static JsonNode ofAnswer(JsonNode given, Function<String, ConfigException> error) {
    JsonNode schema = given;
    for (JsonNode inner = wrapped(schema); inner != null; inner = wrapped(schema)) {
      schema = inner;
    }
    String problem = problem(schema);
    if (problem != null) {
      throw error.apply(problem);
    } else if (CONSTRAINTS.stream().noneMatch(schema::has)) {
      throw error.apply(
          "enforces nothing, since it is no JSON Schema. Write it as {type: object, properties:"
              + " {NAME: {type: string}}, required: [NAME]}.");
    }
    return schema;
  }

  private static @Nullable JsonNode wrapped(JsonNode schema) {
    boolean isWrapper =
        CONSTRAINTS.stream().noneMatch(key -> !key.equals("type") && schema.has(key))
            && List.of("", "json_schema", "function").contains(schema.path("type").asText(""))
            && !schema.path("type").isContainerNode();
    return isWrapper
        ? WRAPPERS.stream().map(schema::path).filter(JsonNode::isObject).findFirst().orElse(null)
        : null;
  }

  /** A valid schema that refers to nothing outside itself. */
  public static JsonNode read(Setting setting) {
    JsonNode schema = setting.orFile().section().json();
    String problem = problem(schema);
    if (problem != null) {
      throw setting.error(problem);
    }
    return schema;
  }

  /** Ends a sentence about a schema that is invalid or refers outside itself; otherwise null. */
  private static @Nullable String problem(JsonNode schema) {
    for (String keyword : List.of("$ref", "$dynamicRef")) {
      for (JsonNode target : schema.findValues(keyword)) {
        if (target.isTextual() && !target.asText().startsWith("#")) {
          return "refers to %s, which is outside it. Copy that schema into $defs."
              .formatted(target);
        }
      }
    }
    List<String> slips = SchemaRules.slips(schema);
    if (!slips.isEmpty()) {
      return "has a mistake: " + slips.get(0);
    }
    String flaw = flaw(schema);
    return flaw == null ? null : "is not a valid JSON Schema: " + flaw;
  }

  public static void checkFor(Provider provider, @Nullable String schemaJson) {
    if (schemaJson == null) {
      return;
    }
    try {
      List<String> problems =
          Dialects.of(provider).schemaProblems(new ObjectMapper().readTree(schemaJson));
      if (!problems.isEmpty()) {
        throw new ConfigException(
            "Provider %s would refuse prompt.schema:\n  %s"
                .formatted(provider.name(), String.join("\n  ", problems)));
      }
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An example answer, with its keys in the order in which the schema makes the model answer. */
  public static String spell(JsonNode answer, JsonNode schema) {
    return spell(answer, schema, schema);
  }

  private static String spell(JsonNode value, JsonNode given, JsonNode root) {
    String ref = given.path("$ref").asText();
    JsonNode schema = ref.startsWith("#/") ? root.at(ref.substring(1)) : given;
    if (value.isArray()) {
      return value
          .valueStream()
          .map(item -> spell(item, schema.path("items"), root))
          .collect(Collectors.joining(",", "[", "]"));
    } else if (!value.isObject()) {
      return CanonicalJson.of(value);
    }
    JsonNode properties = schema.path("properties");
    return Stream.concat(names(properties).filter(value::has), names(value).sorted())
        .distinct()
        .map(
            name ->
                TextNode.valueOf(name) + ":" + spell(value.get(name), properties.path(name), root))
        .collect(Collectors.joining(",", "{", "}"));
  }

  private static Stream<String> names(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey);
  }

  private static @Nullable String flaw(JsonNode schema) {
    SchemaRegistry registry = SchemaRegistry.withDefaultDialect(DRAFT);
    SpecificationVersion draft = SpecificationVersion.fromSchemaNode(schema).orElse(DRAFT);
    try {
      List<Error> errors =
          registry.getSchema(SchemaLocation.of(draft.getDialectId())).validate(schema);
      if (!errors.isEmpty()) {
        return errors.get(0).toString();
      }
      // Compiling finds what the meta-schema cannot: a dangling $ref or a broken pattern.
      registry.getSchema(schema).initializeValidators();
      return null;
    } catch (RuntimeException e) {
      return String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    }
  }
}
