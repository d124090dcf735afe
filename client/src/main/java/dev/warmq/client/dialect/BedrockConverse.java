package dev.warmq.client.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.call.Cause;
import dev.warmq.client.dialect.Prompt.Breakpoint;
import dev.warmq.client.dialect.Prompt.Part;
import dev.warmq.client.dialect.Prompt.Turn;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.KeySource;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.provider.Vendor;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import okhttp3.Headers;

/** Amazon Bedrock's Converse API. */
final class BedrockConverse extends JsonDialect {
  BedrockConverse(Provider provider) {
    super(provider);
  }

  @Override
  String path() {
    return "/model/" + URLEncoder.encode(provider.model(), UTF_8) + "/converse";
  }

  @Override
  public Headers headers(URI endpoint, byte[] body, ApiKey key) {
    return provider.key().kind() == KeySource.Kind.AWS
        ? SigV4.headers(endpoint, body, provider.key().name())
        : keyHeader("Authorization", "Bearer ", key).build();
  }

  @Override
  public void requireCredentials() {
    if (provider.key().kind() == KeySource.Kind.AWS) {
      SigV4.credentials();
    }
  }

  @Override
  public boolean canMark(Role role) {
    return role != Role.SCHEMA && (role != Role.TOOL || !provider.model().contains("amazon.nova"));
  }

  @Override
  List<String> unenforceable(JsonNode schema) {
    return provider.vendor() == Vendor.BEDROCK && provider.model().contains("anthropic.")
        ? SchemaRules.anthropic(schema)
        : List.of();
  }

  @Override
  ObjectNode body(Call call, Prompt prompt) {
    ObjectNode body = Json.object();
    body.putObject("inferenceConfig").put("maxTokens", call.maxOutputTokens());
    if (provider.tier() == Tier.FLEX) {
      body.putObject("serviceTier").put("type", "flex");
    }
    for (Part part : prompt.tools()) {
      ArrayNode tools = body.withObjectProperty("toolConfig").withArrayProperty("tools");
      ObjectNode spec = tool(part, "inputSchema");
      spec.set("inputSchema", Json.object().set("json", spec.get("inputSchema")));
      tools.addObject().set("toolSpec", spec);
      addCachePoint(tools, part);
    }
    Segment schema = prompt.schema();
    if (schema != null) {
      body.putObject("outputConfig")
          .putObject("textFormat")
          .put("type", "json_schema")
          .putObject("structure")
          .putObject("jsonSchema")
          .put("name", SCHEMA_NAME)
          .put("schema", schema.text());
    }
    for (Turn turn : prompt.turns()) {
      ArrayNode blocks = AnthropicMessages.blocksFor(turn, body);
      for (Part part : turn.parts()) {
        blocks.addObject().set("text", part.leaf());
        addCachePoint(blocks, part);
      }
    }
    return body;
  }

  private static void addCachePoint(ArrayNode blocks, Part part) {
    if (part.marked()) {
      ObjectNode point = blocks.addObject().putObject("cachePoint").put("type", "default");
      if (part.breakpoint() == Breakpoint.LONG) {
        point.put("ttl", "1h");
      }
    }
  }

  @Override
  void readAnswer(JsonNode reply, Answer answer) {
    for (JsonNode block : reply.path("output").path("message").path("content")) {
      answer.addText(block.path("text"));
      if (block.hasNonNull("toolUse")) {
        answer.addToolCall(block.at("/toolUse/name"), block.at("/toolUse/input"));
      }
    }
    String stop = Json.text(reply.path("stopReason"));
    switch (stop) {
      case "", "end_turn", "stop_sequence", "tool_use" -> {}
      case "max_tokens", "model_context_window_exceeded" -> answer.truncate(stop);
      case "guardrail_intervened", "content_filtered", "refusal" ->
          answer.fail(Cause.REFUSED, stop);
      case "malformed_model_output", "malformed_tool_use" -> answer.fail(Cause.INVALID, stop);
      default -> answer.fail(Cause.MALFORMED, "unknown stop reason " + stop);
    }
  }

  @Override
  Usage readUsage(JsonNode reply) {
    JsonNode usage = reply.path("usage");
    JsonNode read = usage.path("cacheReadInputTokens");
    JsonNode write = usage.path("cacheWriteInputTokens");
    long input = Tokens.required(usage.path("inputTokens"));
    long output = Tokens.required(usage.path("outputTokens"));
    long cached = Tokens.optional(read);
    long written = Tokens.optional(write);
    long writtenLong = 0;
    for (JsonNode detail : usage.path("cacheDetails")) {
      if (Json.text(detail.path("ttl")).equals("1h")) {
        writtenLong += Tokens.optional(detail.path("inputTokens"));
      }
    }
    // Against Bedrock's rule, OpenAI's models can count cached tokens within inputTokens.
    boolean included =
        provider.model().contains("openai.")
            && input >= cached + written
            && usage.path("totalTokens").asLong() == input + output;
    return new Usage(
        included ? input : input + cached + written,
        cached,
        written,
        writtenLong,
        output,
        0,
        Tokens.anyStated(read, write),
        Tokens.tier(reply.path("serviceTier").path("type")),
        null);
  }
}
