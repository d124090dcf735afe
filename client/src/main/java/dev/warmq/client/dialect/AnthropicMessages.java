package dev.warmq.client.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.call.Cause;
import dev.warmq.client.dialect.Prompt.Breakpoint;
import dev.warmq.client.dialect.Prompt.Part;
import dev.warmq.client.dialect.Prompt.Turn;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.provider.Vendor;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.math.BigDecimal;
import java.net.URI;
import java.util.List;
import java.util.Set;
import okhttp3.Headers;

/** Anthropic's Messages API. */
final class AnthropicMessages extends JsonDialect {
  private static final Set<String> BILLED_REFUSALS =
      Set.of("bio", "frontier_llm", "reasoning_extraction");

  AnthropicMessages(Provider provider) {
    super(provider);
  }

  @Override
  String path() {
    return "/v1/messages";
  }

  @Override
  public Headers headers(URI endpoint, byte[] body, ApiKey key) {
    return keyHeader("x-api-key", "", key).add("anthropic-version", "2023-06-01").build();
  }

  @Override
  public boolean canMark(Role role) {
    return role != Role.SCHEMA;
  }

  @Override
  List<String> unenforceable(JsonNode schema) {
    return provider.vendor() == Vendor.ANTHROPIC ? SchemaRules.anthropic(schema) : List.of();
  }

  @Override
  ObjectNode body(Call call, Prompt prompt) {
    ObjectNode body =
        Json.object().put("model", provider.model()).put("max_tokens", call.maxOutputTokens());
    for (Part part : prompt.tools()) {
      body.withArrayProperty("tools").add(marked(tool(part, "input_schema"), part));
    }
    Segment schema = prompt.schema();
    if (schema != null) {
      body.putObject("output_config")
          .putObject("format")
          .put("type", "json_schema")
          .set("schema", Json.leaf(schema));
    }
    for (Turn turn : prompt.turns()) {
      ArrayNode blocks = blocksFor(turn, body);
      for (Part part : turn.parts()) {
        marked(blocks.addObject().put("type", "text").set("text", part.leaf()), part);
      }
    }
    return body;
  }

  /** Where a turn's blocks go: the system list, or a new message. Converse has the same layout. */
  static ArrayNode blocksFor(Turn turn, ObjectNode body) {
    return turn.role() == Role.SYSTEM
        ? body.withArrayProperty("system")
        : body.withArrayProperty("messages")
            .addObject()
            .put("role", turn.roleName())
            .putArray("content");
  }

  static ObjectNode marked(ObjectNode block, Part part) {
    if (part.marked()) {
      ObjectNode control = block.putObject("cache_control").put("type", "ephemeral");
      if (part.breakpoint() == Breakpoint.LONG) {
        control.put("ttl", "1h");
      }
    }
    return block;
  }

  @Override
  void readAnswer(JsonNode reply, Answer answer) {
    for (JsonNode block : reply.path("content")) {
      String type = Json.text(block.path("type"));
      if (type.equals("text")) {
        answer.addText(block.path("text"));
      } else if (type.equals("tool_use")) {
        answer.addToolCall(block.path("name"), block.path("input"));
      }
    }
    String stop = Json.text(reply.path("stop_reason"));
    switch (stop) {
      case "", "end_turn", "stop_sequence", "tool_use" -> {}
      case "max_tokens", "model_context_window_exceeded", "pause_turn" -> answer.truncate(stop);
      case "refusal" ->
          answer.fail(
              Cause.REFUSED,
              "refusal %s %s"
                  .formatted(
                      Json.text(reply.at("/stop_details/category")),
                      Json.text(reply.at("/stop_details/explanation"))));
      default -> answer.fail(Cause.MALFORMED, "unknown stop reason " + stop);
    }
  }

  @Override
  Usage readUsage(JsonNode reply) {
    JsonNode usage = reply.path("usage");
    JsonNode read = usage.path("cache_read_input_tokens");
    JsonNode creation = usage.path("cache_creation_input_tokens");
    long cached = Tokens.optional(read);
    long written = Tokens.optional(creation);
    long output = Tokens.required(usage.path("output_tokens"));
    return new Usage(
        Tokens.required(usage.path("input_tokens")) + cached + written,
        cached,
        written,
        Tokens.optional(usage.path("cache_creation").path("ephemeral_1h_input_tokens")),
        output,
        Math.min(
            output, Tokens.optional(usage.path("output_tokens_details").path("thinking_tokens"))),
        Tokens.anyStated(read, creation),
        Tokens.tier(usage.path("service_tier")),
        output == 0 && isFreeRefusal(reply) ? BigDecimal.ZERO : null);
  }

  /** A refusal before any output shows usage, but only some categories are billed. */
  private boolean isFreeRefusal(JsonNode reply) {
    JsonNode details = reply.path("stop_details");
    return provider.vendor() == Vendor.ANTHROPIC
        && Json.text(details.path("type")).equals("refusal")
        && !BILLED_REFUSALS.contains(Json.text(details.path("category")));
  }
}
