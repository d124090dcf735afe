package dev.warmq.jobs.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.config.CanonicalJson;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A tool that the model may call.
 *
 * @param json canonical JSON with {@code description}, {@code name} and {@code parameters}
 */
public record Tool(String name, String json) implements Serializable {
  /** A tool's schema has the first name at OpenAI, and the second at Anthropic. */
  public static final Set<String> SCHEMA_KEYS = Set.of("parameters", "input_schema");

  private static final Pattern NAME = Pattern.compile("[\\w-]{1,64}");

  /**
   * Reads a tool as either vendor writes it.
   *
   * @throws IllegalArgumentException whose message continues a sentence that starts with the tool
   */
  public static Tool of(JsonNode given) {
    JsonNode function = given.has("function") ? given.get("function") : given;
    ObjectNode tool = JsonNodeFactory.instance.objectNode().put("description", "");
    tool.putObject("parameters").put("type", "object").putObject("properties");
    for (Map.Entry<String, JsonNode> field : function.properties()) {
      String key = field.getKey();
      JsonNode value = field.getValue();
      if (SCHEMA_KEYS.contains(key) && value.isObject()) {
        tool.set("parameters", value);
      } else if ((key.equals("name") || key.equals("description")) && value.isTextual()) {
        tool.set(key, value);
      } else if (!value.isNull() && !(key.equals("type") && value.asText().equals("function"))) {
        throw new IllegalArgumentException(
            "cannot have this '%.40s'. A tool has a name, a description and a schema in parameters"
                .formatted(key));
      }
    }
    String name = tool.path("name").asText();
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("needs a name of up to 64 letters, digits, _ or -");
    }
    return new Tool(name, CanonicalJson.ofSchema(tool));
  }
}
