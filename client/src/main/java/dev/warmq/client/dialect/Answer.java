package dev.warmq.client.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.warmq.client.call.Cause;
import dev.warmq.client.config.CanonicalJson;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Collects what a dialect finds in a successful reply. */
final class Answer {
  private final ArrayNode toolCalls = JsonNodeFactory.instance.arrayNode();
  private @Nullable String text;
  private @Nullable Cause cause;
  private String detail = "";

  void addText(JsonNode part) {
    if (part.isTextual()) {
      text = text == null ? part.textValue() : text + part.textValue();
    }
  }

  /** The arguments are an object, or a string that holds one. */
  void addToolCall(JsonNode name, JsonNode arguments) {
    JsonNode parsed = arguments;
    if (arguments.isMissingNode() || arguments.isValueNode() && Json.text(arguments).isBlank()) {
      parsed = Json.object();
    } else if (arguments.isTextual()) {
      parsed = Json.read(arguments.textValue().getBytes(StandardCharsets.UTF_8));
    }
    if (!parsed.isObject()) {
      fail(Cause.INVALID, "the arguments of a tool call are not a JSON object");
      parsed = arguments;
    }
    toolCalls.addObject().put("name", Json.text(name)).set("arguments", parsed);
  }

  /** A later failure replaces an earlier one, so report the finish reason last. */
  void fail(Cause why, String words) {
    cause = why;
    detail = words;
  }

  void truncate(String reason) {
    fail(Cause.TRUNCATED, "the answer was cut off (" + reason + ")");
  }

  boolean isToolCall() {
    return !toolCalls.isEmpty();
  }

  @Nullable String text() {
    return isToolCall() ? CanonicalJson.of(toolCalls) : text;
  }

  @Nullable Cause cause() {
    return cause;
  }

  String detail() {
    return detail;
  }
}
