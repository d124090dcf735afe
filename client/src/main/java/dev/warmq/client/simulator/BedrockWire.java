package dev.warmq.client.simulator;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Role;

/** Bedrock Converse. It checks whose key signed a call, but not the signature. */
final class BedrockWire implements Wire {
  private final Provider provider;

  BedrockWire(Provider provider) {
    this.provider = provider;
  }

  @Override
  public String path() {
    return "/model/" + provider.model() + "/converse";
  }

  @Override
  public boolean authorizes(Headers headers, String key) {
    String signature = String.valueOf(headers.getFirst("authorization"));
    return Wire.bearer(headers, key)
        || signature.startsWith("AWS4-HMAC-SHA256 Credential=" + key + "/");
  }

  @Override
  public Prompt read(JsonNode body, Headers headers) {
    Prompt prompt = new Prompt(body);
    prompt.capOutput(body.path("inferenceConfig").path("maxTokens"));
    for (JsonNode tool : body.path("toolConfig").path("tools")) {
      if (!readCachePoint(prompt, tool)) {
        JsonNode spec = tool.path("toolSpec");
        prompt.addTool(
            spec.path("name"), spec.path("description"), spec.path("inputSchema").path("json"));
      }
    }
    JsonNode format = body.path("outputConfig").path("textFormat");
    if (!format.isMissingNode()) {
      prompt.addSchema(parse(format.path("structure").path("jsonSchema").path("schema")));
    }
    readContent(prompt, Role.SYSTEM, body.path("system"));
    Role previous = Role.ASSISTANT;
    for (JsonNode message : Wire.nonEmptyArray(body, "messages")) {
      Role role = Wire.role(message, "assistant");
      Rejection.unless(role != previous, "roles must alternate, starting with user");
      readContent(prompt, role, Wire.nonEmptyArray(message, "content"));
      previous = role;
    }
    return prompt;
  }

  private static JsonNode parse(JsonNode schema) {
    Rejection.unless(schema.isTextual(), "jsonSchema.schema must be a string");
    try {
      return JSON.readTree(schema.textValue());
    } catch (JsonProcessingException e) {
      throw new Rejection(Rejection.Kind.INVALID, "jsonSchema.schema must hold JSON");
    }
  }

  private static void readContent(Prompt prompt, Role role, JsonNode content) {
    for (JsonNode block : content) {
      if (!readCachePoint(prompt, block)) {
        prompt.addNonBlankText(role, block.path("text"));
      }
    }
  }

  private static boolean readCachePoint(Prompt prompt, JsonNode block) {
    Rejection.unless(block.size() == 1, "a block must set exactly one member");
    if (block.has("cachePoint")) {
      prompt.mark(!block.path("cachePoint").path("ttl").asText("5m").equals("5m"));
    }
    return block.has("cachePoint");
  }

  @Override
  public ObjectNode write(Completion completion, Prompt prompt) {
    ObjectNode reply = JSON.createObjectNode();
    ObjectNode message = reply.putObject("output").putObject("message").put("role", "assistant");
    message.putArray("content").addObject().put("text", completion.text());
    reply.put(
        "stopReason",
        switch (completion.stop()) {
          case FINISHED -> "end_turn";
          case TRUNCATED -> "max_tokens";
          case REFUSED -> "content_filtered";
        });
    Usage used = completion.usage();
    reply.putObject("serviceTier").put("type", completion.tier() == Tier.FLEX ? "flex" : "default");
    ObjectNode usage = reply.putObject("usage");
    usage.put("inputTokens", used.input() - used.cached() - used.written());
    usage.put("outputTokens", used.output()).put("totalTokens", used.input() + used.output());
    if (used.cacheReported()) {
      usage.put("cacheReadInputTokens", used.cached()).put("cacheWriteInputTokens", used.written());
      ArrayNode details = usage.putArray("cacheDetails");
      details.addObject().put("ttl", "1h").put("inputTokens", used.writtenLong());
      details.addObject().put("ttl", "5m").put("inputTokens", used.written() - used.writtenLong());
    }
    return reply;
  }

  @Override
  public Response reject(Rejection rejection) {
    return switch (rejection.kind) {
      case INVALID, TOO_LONG -> error(400, "ValidationException", rejection);
      case BAD_KEY, NO_CREDIT -> error(403, "AccessDeniedException", rejection);
      case NOT_FOUND -> error(404, "ResourceNotFoundException", rejection);
      case THROTTLED -> error(429, "ThrottlingException", rejection);
      case INTERNAL -> error(500, "InternalServerException", rejection);
      case OVERLOADED -> error(503, "ServiceUnavailableException", rejection);
    };
  }

  private static Response error(int status, String type, Rejection rejection) {
    return Response.json(status, JSON.createObjectNode().put("message", rejection.getMessage()))
        .header("x-amzn-errortype", type);
  }

  @Override
  public String answerField() {
    return "output";
  }

  @Override
  public String requestIdHeader() {
    return "x-amzn-requestid";
  }
}
