package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Role;
import java.math.BigDecimal;

/** Gemini generateContent. */
final class GeminiWire implements Wire {
  private static final String DETAIL_TYPE = "type.googleapis.com/google.rpc.";

  private final Provider provider;

  GeminiWire(Provider provider) {
    this.provider = provider;
  }

  @Override
  public String path() {
    return "/v1beta/models/" + provider.model().replaceFirst("^models/", "") + ":generateContent";
  }

  @Override
  public boolean authorizes(Headers headers, String key) {
    return key.equals(headers.getFirst("x-goog-api-key")) || Wire.bearer(headers, key);
  }

  @Override
  public Prompt read(JsonNode body, Headers headers) {
    Prompt prompt = new Prompt(body);
    JsonNode config = body.path("generationConfig");
    prompt.capOutput(config.path("maxOutputTokens"));
    readTools(prompt, body);
    if (config.has("responseJsonSchema")) {
      Rejection.unless(
          config.path("responseMimeType").asText().equals("application/json"),
          "a response schema needs the response mime type application/json");
      prompt.addSchema(config.path("responseJsonSchema"));
    }
    Wire.nonEmptyArray(body, "contents");
    readTexts(prompt, body);
    return prompt;
  }

  static void readTools(Prompt prompt, JsonNode body) {
    for (JsonNode tool : body.path("tools")) {
      for (JsonNode function : tool.path("functionDeclarations")) {
        prompt.addTool(
            function.path("name"),
            function.path("description"),
            function.path("parametersJsonSchema"));
      }
    }
  }

  static void readTexts(Prompt prompt, JsonNode body) {
    if (body.has("systemInstruction")) {
      readParts(prompt, Role.SYSTEM, body.path("systemInstruction"));
    }
    for (JsonNode content : body.path("contents")) {
      readParts(prompt, content.has("role") ? Wire.role(content, "model") : Role.USER, content);
    }
  }

  private static void readParts(Prompt prompt, Role role, JsonNode content) {
    for (JsonNode part : Wire.nonEmptyArray(content, "parts")) {
      Rejection.unless(part.size() == 1, "Unknown name in a part of text");
      Rejection.unless(!part.path("text").asText().isEmpty(), "a part must have data");
      prompt.addText(role, part.path("text"));
    }
  }

  @Override
  public ObjectNode write(Completion completion, Prompt prompt) {
    ObjectNode reply = JSON.createObjectNode();
    ObjectNode candidate = reply.putArray("candidates").addObject();
    if (completion.stop() != Completion.Stop.REFUSED) {
      ObjectNode content = candidate.putObject("content").put("role", "model");
      content.putArray("parts").addObject().put("text", completion.text());
    }
    candidate.put(
        "finishReason",
        switch (completion.stop()) {
          case FINISHED -> "STOP";
          case TRUNCATED -> "MAX_TOKENS";
          case REFUSED -> "SAFETY";
        });
    Usage used = completion.usage();
    ObjectNode usage = reply.putObject("usageMetadata");
    usage.put("promptTokenCount", used.input()).put("candidatesTokenCount", used.output());
    usage.put("totalTokenCount", used.input() + used.output());
    usage.put("serviceTier", completion.tier() == Tier.FLEX ? "flex" : "standard");
    // Google's JSON leaves out a count of zero.
    if (used.cached() > 0) {
      usage.put("cachedContentTokenCount", used.cached());
    }
    return reply.put("modelVersion", provider.model()).put("responseId", completion.id());
  }

  @Override
  public Response reject(Rejection rejection) {
    return switch (rejection.kind) {
      case INVALID, TOO_LONG -> error(400, "INVALID_ARGUMENT", rejection);
      case BAD_KEY -> error(403, "PERMISSION_DENIED", rejection);
      case NOT_FOUND -> error(404, "NOT_FOUND", rejection);
      case NO_CREDIT, THROTTLED -> error(429, "RESOURCE_EXHAUSTED", rejection);
      case INTERNAL -> error(500, "INTERNAL", rejection);
      case OVERLOADED -> error(503, "UNAVAILABLE", rejection);
    };
  }

  private static Response error(int code, String status, Rejection rejection) {
    ObjectNode body = JSON.createObjectNode();
    ObjectNode error = body.putObject("error").put("code", code).put("status", status);
    error.put(
        "message",
        rejection.kind == Rejection.Kind.TOO_LONG
            ? "The input token count exceeds the maximum number of tokens allowed."
            : rejection.getMessage());
    if (rejection.kind == Rejection.Kind.THROTTLED) {
      detail(error, "RetryInfo")
          .put("retryDelay", BigDecimal.valueOf(rejection.retryAfterMillis(), 3) + "s");
    } else if (rejection.kind == Rejection.Kind.NO_CREDIT) {
      detail(error, "QuotaFailure")
          .putArray("violations")
          .addObject()
          .put("quotaId", "GenerateRequestsPerDayPerProjectPerModel");
    }
    return Response.json(code, body);
  }

  private static ObjectNode detail(ObjectNode error, String type) {
    return error.putArray("details").addObject().put("@type", DETAIL_TYPE + type);
  }

  @Override
  public String answerField() {
    return "candidates";
  }

  @Override
  public String usageField() {
    return "usageMetadata";
  }

  @Override
  public String requestIdHeader() {
    return "x-request-id";
  }
}
