package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.provider.Vendor;
import dev.warmq.client.request.Role;
import java.util.HashMap;
import java.util.Map;

/** What OpenAI's Chat Completions and Responses have in common. */
abstract class OpenAiWire implements Wire {
  private static final String SHORT_TTL = "30m";

  private final Provider provider;

  OpenAiWire(Provider provider) {
    this.provider = provider;
  }

  /** Reads the tools, the schema, the messages and the output cap. */
  abstract void readInto(Prompt prompt, JsonNode body);

  /** The {@code type} of a part of text in a message with this role. */
  abstract String partType(Role role);

  @Override
  public String basePath() {
    return "/v1";
  }

  @Override
  public boolean authorizes(Headers headers, String key) {
    return Wire.bearer(headers, key) || key.equals(headers.getFirst("api-key"));
  }

  @Override
  public Prompt read(JsonNode body, Headers headers) {
    if (!body.path("model").asText().equals(provider.model())) {
      throw new Rejection(Rejection.Kind.NOT_FOUND, "The model does not exist.");
    }
    JsonNode options = body.path("prompt_cache_options");
    Rejection.unless(
        takesMarks() || options.isMissingNode(), "Unsupported parameter: prompt_cache_options");
    Prompt prompt = new Prompt(body);
    prompt.routingKey = body.path("session_id").asText(body.path("prompt_cache_key").textValue());
    readInto(prompt, body);
    // Unless told otherwise, a model that takes breakpoints writes the whole prompt.
    if (takesMarks()
        && provider.vendor() != Vendor.OPENROUTER
        && !options.path("mode").asText().equals("explicit")) {
      prompt.mark(false);
    }
    return prompt;
  }

  final void readMessage(Prompt prompt, JsonNode message) {
    String name = message.path("role").asText();
    Role role =
        name.equals("system") || name.equals("developer")
            ? Role.SYSTEM
            : Wire.role(message, "assistant");
    JsonNode content = message.path("content");
    if (!content.isArray()) {
      prompt.addText(role, content);
    }
    for (JsonNode part : content) {
      Rejection.unless(part.path("type").asText().equals(partType(role)), "unexpected part type");
      prompt.addText(role, part.path("text"));
      // Gateways that speak this format also take Anthropic's marker.
      JsonNode marker = part.has("cache_control") ? part.get("cache_control") : null;
      marker = part.has("prompt_cache_breakpoint") ? part.get("prompt_cache_breakpoint") : marker;
      if (marker != null) {
        Rejection.unless(takesMarks(), "Unsupported parameter: prompt_cache_breakpoint");
        String usual = prompt.body().path("prompt_cache_options").path("ttl").asText(SHORT_TTL);
        prompt.mark(!marker.path("ttl").asText(usual).equals(SHORT_TTL));
      }
    }
  }

  final ObjectNode reply(String id, String object, Completion completion) {
    ObjectNode reply = JSON.createObjectNode().put("id", id).put("object", object);
    return reply
        .put("model", provider.model())
        .put("service_tier", completion.tier() == Tier.FLEX ? "flex" : "default");
  }

  /** Writes the usage under the given names, and returns the details of its input. */
  final ObjectNode writeUsage(ObjectNode reply, Usage used, String input, String output) {
    ObjectNode usage = reply.putObject("usage");
    usage.put(input, used.input()).put(output, used.output());
    usage.put("total_tokens", used.input() + used.output());
    ObjectNode details = JSON.createObjectNode().put("cached_tokens", used.cached());
    if (takesMarks()) {
      details.put("cache_write_tokens", used.written());
    }
    if (used.cacheReported()) {
      usage.set(input + "_details", details);
    }
    return details;
  }

  final boolean takesMarks() {
    return provider.cache().mode() == CacheTerms.Mode.EXPLICIT;
  }

  @Override
  public Response reject(Rejection rejection) {
    return switch (rejection.kind) {
      case INVALID -> error(400, "invalid_request_error", "invalid_value", rejection);
      case TOO_LONG -> error(400, "invalid_request_error", "context_length_exceeded", rejection);
      case BAD_KEY -> error(401, "invalid_request_error", "invalid_api_key", rejection);
      case NOT_FOUND -> error(404, "invalid_request_error", "model_not_found", rejection);
      case NO_CREDIT -> error(429, "insufficient_quota", "credit_balance_exhausted", rejection);
      case THROTTLED ->
          error(429, "rate_limit_error", "rate_limit_exceeded", rejection)
              .header("retry-after", rejection.retryAfterSeconds())
              .header("retry-after-ms", rejection.retryAfterMillis());
      case INTERNAL -> error(500, "server_error", "server_error", rejection);
      case OVERLOADED -> error(503, "server_error", "server_is_overloaded", rejection);
    };
  }

  private static Response error(int status, String type, String code, Rejection rejection) {
    ObjectNode body = JSON.createObjectNode();
    body.putObject("error")
        .put("message", rejection.getMessage())
        .put("type", type)
        .put("code", code);
    return Response.json(status, body);
  }

  @Override
  public String requestIdHeader() {
    return "x-request-id";
  }

  @Override
  public Map<String, String> quotaHeaders(Quotas quotas) {
    Map<String, String> headers = new HashMap<>();
    quotas.requests.describe("x-ratelimit-%s-requests", headers);
    quotas.input.describe("x-ratelimit-%s-tokens", headers);
    return headers;
  }
}
