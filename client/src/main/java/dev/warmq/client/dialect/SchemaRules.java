package dev.warmq.client.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Slips in a schema, and the documented limits that vendors set on one. */
final class SchemaRules {
  private static final List<String> NAMED_CHILDREN = List.of("properties", "$defs", "definitions");
  private static final List<String> LISTED_CHILDREN =
      List.of("anyOf", "allOf", "oneOf", "prefixItems");
  private static final List<String> COMMON_KEYWORDS =
      List.of(
          "type", "enum", "items", "properties", "required", "additionalProperties", "description");
  private static final Set<String> TYPES =
      Set.of("string", "number", "integer", "boolean", "object", "array");

  /** The keywords whose value may be a type's name or a schema, and generators' own. */
  private static final Pattern MAY_HOLD_A_TYPE =
      Pattern.compile(
          "type|const|default|example|title|description|format|pattern|items|contains|not|if|then"
              + "|else|propertyNames|contentSchema|(additional|unevaluated)(Properties|Items)"
              + "|properties|definitions|(\\$|x-).*");

  private static final List<String> ANTHROPIC_REFUSES =
      List.of(
          "minimum",
          "maximum",
          "exclusiveMinimum",
          "exclusiveMaximum",
          "multipleOf",
          "minLength",
          "maxLength");

  /**
   * A schema within the whole.
   *
   * @param path a JSON pointer to it, as a {@code $ref} has it
   * @param level how many objects enclose it
   */
  private record Place(String path, JsonNode schema, int level) {
    boolean isObject() {
      return schema.has("properties") || texts(schema.path("type")).contains("object");
    }

    boolean isClosed() {
      return schema.path("additionalProperties").equals(BooleanNode.FALSE);
    }

    List<String> properties() {
      return schema.path("properties").propertyStream().map(Map.Entry::getKey).toList();
    }

    List<String> optional() {
      Set<String> required = texts(schema.path("required"));
      return properties().stream().filter(name -> !required.contains(name)).toList();
    }
  }

  private final List<Place> places = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  private SchemaRules(JsonNode root) {
    collect("#", root, 0);
  }

  /** What its author cannot have meant, and JSON Schema either lets pass or explains poorly. */
  static List<String> slips(JsonNode root) {
    SchemaRules rules = new SchemaRules(root);
    for (Place place : rules.places) {
      JsonNode schema = place.schema();
      schema.fieldNames().forEachRemaining(key -> rules.checkSpelling(place, key));
      JsonNode type = schema.path("type");
      if (type.isNull() || type.valueStream().anyMatch(JsonNode::isNull)) {
        rules.refuse(place, "has a bare null in its type. Write \"null\", in quotes.");
      }
      if (place.isClosed() && !schema.has("patternProperties")) {
        for (JsonNode name : schema.path("required")) {
          if (name.isTextual() && !schema.path("properties").has(name.textValue())) {
            rules.refuse(place, "requires %s, which is not among its properties.".formatted(name));
          }
        }
      }
    }
    return rules.problems;
  }

  private void checkSpelling(Place place, String key) {
    JsonNode value = place.schema().path(key);
    if (TYPES.contains(Json.text(value.isObject() ? value.path("type") : value))
        && !MAY_HOLD_A_TYPE.matcher(key).matches()) {
      refuse(
          place, "has %s, which is no keyword. A field belongs under properties.".formatted(key));
    }
    for (String keyword : COMMON_KEYWORDS) {
      int edits = LevenshteinDistance.getDefaultInstance().apply(key, keyword);
      if (edits > 0
          && edits <= (keyword.length() > 5 ? 2 : 1)
          && Character.isLetter(key.charAt(0))) {
        refuse(place, "has the unknown keyword %s. Did you mean %s?".formatted(key, keyword));
      }
    }
  }

  private static SchemaRules withClosedObjects(JsonNode root) {
    SchemaRules rules = new SchemaRules(root);
    for (Place place : rules.places) {
      if (place.isObject() && !place.isClosed()) {
        rules.refuse(place, "needs additionalProperties: false");
      }
    }
    return rules;
  }

  /** OpenAI's strict mode. */
  static List<String> openAi(JsonNode root) {
    SchemaRules rules = withClosedObjects(root);
    if (!Json.text(root.path("type")).equals("object") || root.has("anyOf")) {
      rules.problems.add("the root must have type: object, and no anyOf");
    }
    int properties = 0;
    int levels = 0;
    int values = 0;
    int characters = 0;
    for (Place place : rules.places) {
      if (!place.optional().isEmpty()) {
        rules.refuse(
            place,
            "must list %s under required; to make one optional, add \"null\" to its type"
                .formatted(String.join(", ", place.optional())));
      }
      properties += place.properties().size();
      levels = Math.max(levels, place.isObject() ? place.level() + 1 : 0);
      values += place.schema().path("enum").size();
      characters += String.join("", place.properties()).length();
      characters += String.join("", texts(place.schema().path("enum"))).length();
    }
    rules.limit(properties, 5000, "properties");
    rules.limit(levels, 10, "levels of objects");
    rules.limit(values, 1000, "enum values");
    rules.limit(characters, 120_000, "characters of names and values");
    return rules.problems;
  }

  static List<String> anthropic(JsonNode root) {
    SchemaRules rules = withClosedObjects(root);
    int optional = 0;
    int unions = 0;
    for (Place place : rules.places) {
      JsonNode schema = place.schema();
      for (String keyword : ANTHROPIC_REFUSES) {
        if (schema.has(keyword)) {
          rules.refuse(place, "cannot have " + keyword + "; say it in the description");
        }
      }
      if (schema.path("minItems").asInt() > 1) {
        rules.refuse(place, "cannot have minItems above 1");
      }
      if (schema.has("$ref") && !Json.text(schema.path("$ref")).startsWith("#")) {
        rules.refuse(place, "cannot have a $ref outside the schema");
      }
      optional += place.optional().size();
      for (JsonNode property : schema.path("properties")) {
        unions += property.has("anyOf") || property.path("type").size() > 1 ? 1 : 0;
      }
    }
    if (rules.recurses("#", new HashMap<>())) {
      rules.problems.add("the schema cannot be recursive");
    }
    rules.limit(optional, 24, "optional properties");
    rules.limit(unions, 16, "properties that are nullable or have anyOf");
    return rules.problems;
  }

  private void collect(String path, JsonNode schema, int level) {
    if (!schema.isObject()) {
      return;
    }
    places.add(new Place(path, schema, level));
    for (String keyword : NAMED_CHILDREN) {
      int inner = keyword.equals("properties") ? level + 1 : 0;
      for (Map.Entry<String, JsonNode> child : schema.path(keyword).properties()) {
        collect(path + "/" + keyword + "/" + child.getKey(), child.getValue(), inner);
      }
    }
    for (String keyword : LISTED_CHILDREN) {
      for (int i = 0; i < schema.path(keyword).size(); i++) {
        collect(path + "/" + keyword + "/" + i, schema.path(keyword).path(i), level);
      }
    }
    collect(path + "/items", schema.path("items"), level);
  }

  /** A depth-first search along references; {@code open} is true for those being followed. */
  private boolean recurses(String target, Map<String, Boolean> open) {
    Boolean seen = open.putIfAbsent(target, true);
    if (seen != null) {
      return seen;
    }
    for (Place place : places) {
      String reference = Json.text(place.schema().path("$ref"));
      if (!reference.isEmpty()
          && (place.path() + "/").startsWith(target + "/")
          && recurses(reference, open)) {
        return true;
      }
    }
    open.put(target, false);
    return false;
  }

  private void refuse(Place place, String problem) {
    problems.add(
        (place.path().equals("#") ? "the root" : place.path().substring(2)) + " " + problem);
  }

  private void limit(int count, int most, String what) {
    if (count > most) {
      problems.add("the schema has %d %s, and the limit is %d".formatted(count, what, most));
    }
  }

  /** The strings of an array, or the one string. */
  private static Set<String> texts(JsonNode node) {
    Set<String> texts = new HashSet<>();
    if (node.isTextual()) {
      texts.add(node.textValue());
    }
    node.forEach(item -> texts.add(Json.text(item)));
    return texts;
  }
}
