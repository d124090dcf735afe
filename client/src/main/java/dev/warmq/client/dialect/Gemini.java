package dev.warmq.client.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.call.Cause;
import dev.warmq.client.dialect.Prompt.Turn;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import okhttp3.Headers;

/** Google's generateContent, whose breakpoints are not in the call but {@link CachedContents}. */
final class Gemini extends JsonDialect {
  Gemini(Provider provider) {
    super(provider);
  }

  @Override
  String path() {
    String model = provider.model().replaceFirst("^models/", "");
    // The beta has every model and field. A base URL can ask for the stable version.
    boolean stable = provider.replicas().get(0).getPath().matches(".*/v1/?");
    return (stable ? "/v1" : "/v1beta")
        + "/models/"
        + URLEncoder.encode(model, UTF_8)
        + ":generateContent";
  }

  @Override
  public Headers headers(URI endpoint, byte[] body, ApiKey key) {
    return keyHeader("x-goog-api-key", "", key).build();
  }

  @Override
  public boolean canMark(Role role) {
    return provider.cache().mode() == CacheTerms.Mode.EXPLICIT && role != Role.SCHEMA;
  }

  /** Gemini drops the keywords that it does not support. */
  @Override
  List<String> unenforceable(JsonNode schema) {
    return List.of();
  }

  @Override
  ObjectNode body(Call call, Prompt prompt) {
    ObjectNode body = Json.object();
    if (provider.tier() == Tier.FLEX) {
      body.put("serviceTier", "flex");
    }
    ObjectNode config =
        body.putObject("generationConfig").put("maxOutputTokens", call.maxOutputTokens());
    if (prompt.wantsJson()) {
      config.put("responseMimeType", "application/json");
    }
    Segment schema = prompt.schema();
    if (schema != null) {
      config.set("responseJsonSchema", Json.leaf(schema));
    }
    if (!prompt.tools().isEmpty()) {
      ArrayNode functions = body.putArray("tools").addObject().putArray("functionDeclarations");
      prompt.tools().forEach(part -> functions.add(tool(part, "parametersJsonSchema")));
    }
    for (Turn turn : prompt.turns()) {
      ObjectNode content =
          turn.role() == Role.SYSTEM
              ? body.withObjectProperty("systemInstruction")
              : body.withArrayProperty("contents")
                  .addObject()
                  .put("role", turn.role() == Role.USER ? "user" : "model");
      ArrayNode parts = content.withArrayProperty("parts");
      turn.parts().forEach(part -> parts.addObject().set("text", part.leaf()));
    }
    return body;
  }

  @Override
  void readAnswer(JsonNode reply, Answer answer) {
    JsonNode candidate = reply.path("candidates").path(0);
    for (JsonNode part : candidate.path("content").path("parts")) {
      if (part.hasNonNull("functionCall")) {
        answer.addToolCall(part.at("/functionCall/name"), part.at("/functionCall/args"));
      } else if (!part.path("thought").asBoolean()) {
        answer.addText(part.path("text"));
      }
    }
    String finish = Json.text(candidate.path("finishReason"));
    String detail = finish + " " + Json.text(candidate.path("finishMessage"));
    switch (finish) {
      case "", "STOP" -> {}
      case "MAX_TOKENS", "CONTINUATION" -> answer.truncate(finish);
      case "SAFETY",
          "RECITATION",
          "BLOCKLIST",
          "PROHIBITED_CONTENT",
          "SPII",
          "MODEL_ARMOR",
          "LANGUAGE" ->
          answer.fail(Cause.REFUSED, detail);
      case "MALFORMED_RESPONSE",
          "MALFORMED_FUNCTION_CALL",
          "UNEXPECTED_TOOL_CALL",
          "TOO_MANY_TOOL_CALLS" ->
          answer.fail(Cause.INVALID, detail);
      default -> answer.fail(Cause.MALFORMED, "stopped for " + detail);
    }
    String blocked = Json.text(reply.path("promptFeedback").path("blockReason"));
    if (!blocked.isEmpty()) {
      answer.fail(Cause.REFUSED, "the prompt was blocked: " + blocked);
    }
  }

  /** Gemini leaves out a count of zero, so an absent one still reports on the cache. */
  @Override
  Usage readUsage(JsonNode reply) {
    JsonNode usage = reply.path("usageMetadata");
    long thoughts = Tokens.optional(usage.path("thoughtsTokenCount"));
    Usage stated =
        new Usage(
            Tokens.required(usage.path("promptTokenCount"))
                + Tokens.optional(usage.path("toolUsePromptTokenCount")),
            Tokens.optional(usage.path("cachedContentTokenCount")),
            0,
            0,
            Tokens.optional(usage.path("candidatesTokenCount")) + thoughts,
            thoughts,
            true,
            Tokens.tier(usage.path(usage.has("serviceTier") ? "serviceTier" : "trafficType")),
            null);
    return Tokens.upTo(usage.path("totalTokenCount"), stated, thoughts);
  }
}
