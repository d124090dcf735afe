package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Role;
import java.util.HashMap;
import java.util.Map;

/** Anthropic Messages. */
final class AnthropicWire implements Wire {
  private final Provider provider;

  AnthropicWire(Provider provider) {
    this.provider = provider;
  }

  @Override
  public String path() {
    return "/v1/messages";
  }

  @Override
  public boolean authorizes(Headers headers, String key) {
    return key.equals(headers.getFirst("x-api-key")) || Wire.bearer(headers, key);
  }

  @Override
  public Prompt read(JsonNode body, Headers headers) {
    Rejection.unless(headers.containsKey("anthropic-version"), "anthropic-version is required");
    Rejection.unless(body.has("max_tokens"), "max_tokens: Field required");
    if (!body.path("model").asText().equals(provider.model())) {
      throw new Rejection(Rejection.Kind.NOT_FOUND, "model: " + body.path("model").asText());
    }
    Prompt prompt = new Prompt(body);
    prompt.capOutput(body.path("max_tokens"));
    for (JsonNode tool : body.path("tools")) {
      prompt.addTool(tool.path("name"), tool.path("description"), tool.path("input_schema"));
      markIfAsked(prompt, tool);
    }
    JsonNode format = body.path("output_config").path("format");
    if (!format.isMissingNode()) {
      prompt.addSchema(format.path("schema"));
    }
    if (body.has("system")) {
      readContent(prompt, Role.SYSTEM, body.path("system"));
    }
    Role last = Role.USER;
    for (JsonNode message : Wire.nonEmptyArray(body, "messages")) {
      last = Wire.role(message, "assistant");
      readContent(prompt, last, message.path("content"));
    }
    Rejection.unless(last == Role.USER, "the conversation must end with a user message");
    markIfAsked(prompt, body);
    return prompt;
  }

  private static void readContent(Prompt prompt, Role role, JsonNode content) {
    if (!content.isArray()) {
      prompt.addNonBlankText(role, content);
    }
    for (JsonNode block : content) {
      Rejection.unless(block.path("type").asText().equals("text"), "unexpected block type");
      prompt.addNonBlankText(role, block.path("text"));
      markIfAsked(prompt, block);
    }
  }

  private static void markIfAsked(Prompt prompt, JsonNode block) {
    JsonNode control = block.path("cache_control");
    if (!control.isMissingNode()) {
      Rejection.unless(
          control.path("type").asText().equals("ephemeral"), "cache_control.type: use ephemeral");
      prompt.mark(!control.path("ttl").asText("5m").equals("5m"));
    }
  }

  @Override
  public ObjectNode write(Completion completion, Prompt prompt) {
    ObjectNode reply = JSON.createObjectNode();
    reply.put("id", "msg_" + completion.id()).put("type", "message").put("role", "assistant");
    reply.put("model", provider.model());
    ArrayNode content = reply.putArray("content");
    if (completion.stop() != Completion.Stop.REFUSED) {
      content.addObject().put("type", "text").put("text", completion.text());
    }
    reply.put(
        "stop_reason",
        switch (completion.stop()) {
          case FINISHED -> "end_turn";
          case TRUNCATED -> "max_tokens";
          case REFUSED -> "refusal";
        });
    Usage used = completion.usage();
    ObjectNode usage = reply.putObject("usage");
    usage.put("input_tokens", used.input() - used.cached() - used.written());
    usage.put("output_tokens", used.output()).put("service_tier", completion.tier().key());
    if (used.cacheReported()) {
      usage.put("cache_read_input_tokens", used.cached());
      usage.put("cache_creation_input_tokens", used.written());
      usage
          .putObject("cache_creation")
          .put("ephemeral_5m_input_tokens", used.written() - used.writtenLong())
          .put("ephemeral_1h_input_tokens", used.writtenLong());
    }
    return reply;
  }

  @Override
  public Response reject(Rejection rejection) {
    return switch (rejection.kind) {
      case INVALID, TOO_LONG -> error(400, "invalid_request_error", rejection);
      case BAD_KEY -> error(401, "authentication_error", rejection);
      case NO_CREDIT -> error(402, "billing_error", rejection);
      case NOT_FOUND -> error(404, "not_found_error", rejection);
      case THROTTLED ->
          error(429, "rate_limit_error", rejection)
              .header("retry-after", rejection.retryAfterSeconds());
      case INTERNAL -> error(500, "api_error", rejection);
      case OVERLOADED -> error(529, "overloaded_error", rejection);
    };
  }

  private static Response error(int status, String type, Rejection rejection) {
    ObjectNode body = JSON.createObjectNode().put("type", "error");
    body.putObject("error").put("type", type).put("message", rejection.getMessage());
    return Response.json(status, body);
  }

  @Override
  public String answerField() {
    return "content";
  }

  @Override
  public String requestIdHeader() {
    return "request-id";
  }

  @Override
  public Map<String, String> quotaHeaders(Quotas quotas) {
    Map<String, String> headers = new HashMap<>();
    quotas.requests.describe("anthropic-ratelimit-requests-%s", headers);
    quotas.input.describe("anthropic-ratelimit-input-tokens-%s", headers);
    quotas.output.describe("anthropic-ratelimit-output-tokens-%s", headers);
    return headers;
  }
}
