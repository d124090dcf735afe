package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Role;

/** OpenAI Chat Completions, which most other servers speak too. */
final class OpenAiChatWire extends OpenAiWire {
  OpenAiChatWire(Provider provider) {
    super(provider);
  }

  @Override
  public String path() {
    return "/v1/chat/completions";
  }

  @Override
  void readInto(Prompt prompt, JsonNode body) {
    prompt.capOutput(body.path("max_tokens"));
    prompt.capOutput(body.path("max_completion_tokens"));
    for (JsonNode tool : body.path("tools")) {
      JsonNode function = tool.path("function");
      prompt.addTool(
          function.path("name"), function.path("description"), function.path("parameters"));
    }
    JsonNode format = body.path("response_format");
    if (format.path("type").asText().equals("json_schema")) {
      Rejection.unless(format.path("json_schema").has("name"), "json_schema.name is required");
      prompt.addSchema(format.path("json_schema").path("schema"));
    }
    Wire.nonEmptyArray(body, "messages").forEach(message -> readMessage(prompt, message));
  }

  @Override
  String partType(Role role) {
    return "text";
  }

  @Override
  public ObjectNode write(Completion completion, Prompt prompt) {
    ObjectNode reply = reply("chatcmpl-" + completion.id(), "chat.completion", completion);
    ObjectNode choice = reply.putArray("choices").addObject().put("index", 0);
    boolean refused = completion.stop() == Completion.Stop.REFUSED;
    choice
        .putObject("message")
        .put("role", "assistant")
        .put("content", refused ? null : completion.text())
        .put("refusal", refused ? completion.text() : null);
    choice.put("finish_reason", completion.stop() == Completion.Stop.TRUNCATED ? "length" : "stop");
    writeUsage(reply, completion.usage(), "prompt_tokens", "completion_tokens");
    return reply;
  }

  @Override
  public String answerField() {
    return "choices";
  }
}
