package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.Headers;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Role;
import java.util.Map;

/** A vendor's side of a wire format. It shares no code with the dialects, so it can check them. */
interface Wire {
  ObjectMapper JSON = new ObjectMapper();

  static Wire of(Provider provider) {
    return switch (provider.api()) {
      case ANTHROPIC -> new AnthropicWire(provider);
      case OPENAI_CHAT -> new OpenAiChatWire(provider);
      case OPENAI_RESPONSES -> new OpenAiResponsesWire(provider);
      case GEMINI -> new GeminiWire(provider);
      case BEDROCK -> new BedrockWire(provider);
    };
  }

  /** The path of the base URL that the vendor's SDK takes. */
  default String basePath() {
    return "";
  }

  /** The decoded path to which calls are posted. */
  String path();

  /** Whether the headers carry this key. */
  boolean authorizes(Headers headers, String key);

  /** Throws a {@link Rejection} for what the vendor would refuse. */
  Prompt read(JsonNode body, Headers headers);

  ObjectNode write(Completion completion, Prompt prompt);

  Response reject(Rejection rejection);

  /** The field of a reply that holds the answer. */
  String answerField();

  default String usageField() {
    return "usage";
  }

  String requestIdHeader();

  /** The headers that state the limits and what is left of them. */
  default Map<String, String> quotaHeaders(Quotas quotas) {
    return Map.of();
  }

  static boolean bearer(Headers headers, String key) {
    return ("Bearer " + key).equals(headers.getFirst("authorization"));
  }

  /** The role of a message in a format whose word for the model's turns is {@code modelRole}. */
  static Role role(JsonNode message, String modelRole) {
    String role = message.path("role").asText();
    Rejection.unless(role.equals("user") || role.equals(modelRole), "unexpected role: " + role);
    return role.equals("user") ? Role.USER : Role.ASSISTANT;
  }

  static JsonNode nonEmptyArray(JsonNode parent, String field) {
    JsonNode array = parent.path(field);
    Rejection.unless(array.isArray() && !array.isEmpty(), field + ": at least one is required");
    return array;
  }
}
