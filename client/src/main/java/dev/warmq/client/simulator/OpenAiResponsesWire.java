package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Role;

/** OpenAI Responses. */
final class OpenAiResponsesWire extends OpenAiWire {
  OpenAiResponsesWire(Provider provider) {
    super(provider);
  }

  @Override
  public String path() {
    return "/v1/responses";
  }

  @Override
  void readInto(Prompt prompt, JsonNode body) {
    prompt.capOutput(body.path("max_output_tokens"));
    for (JsonNode tool : body.path("tools")) {
      prompt.addTool(tool.path("name"), tool.path("description"), tool.path("parameters"));
    }
    readFormat(prompt, body);
    if (body.has("instructions")) {
      prompt.addText(Role.SYSTEM, body.path("instructions"));
    }
    if (body.path("input").isTextual()) {
      prompt.addText(Role.USER, body.path("input"));
      return;
    }
    for (JsonNode item : Wire.nonEmptyArray(body, "input")) {
      if (item.path("type").asText().equals("configuration_update")) {
        readFormat(prompt, item);
      } else {
        readMessage(prompt, item);
      }
    }
  }

  private static void readFormat(Prompt prompt, JsonNode parent) {
    JsonNode format = parent.path("text").path("format");
    if (format.path("type").asText().equals("json_schema")) {
      Rejection.unless(format.has("name"), "text.format.name is required");
      prompt.addSchema(format.path("schema"));
    }
  }

  @Override
  String partType(Role role) {
    return role == Role.ASSISTANT ? "output_text" : "input_text";
  }

  @Override
  public ObjectNode write(Completion completion, Prompt prompt) {
    ObjectNode reply = reply("resp_" + completion.id(), "response", completion);
    reply.put("status", "completed");
    if (completion.stop() == Completion.Stop.TRUNCATED) {
      reply.put("status", "incomplete");
      reply.putObject("incomplete_details").put("reason", "max_output_tokens");
    }
    ObjectNode message = reply.putArray("output").addObject();
    ObjectNode part =
        message.put("type", "message").put("role", "assistant").putArray("content").addObject();
    if (completion.stop() == Completion.Stop.REFUSED) {
      part.put("type", "refusal").put("refusal", completion.text());
    } else {
      part.put("type", "output_text").put("text", completion.text());
    }
    Usage used = completion.usage();
    ObjectNode details = writeUsage(reply, used, "input_tokens", "output_tokens");
    if (takesMarks()) {
      details
          .putObject("cache_write_tokens_details")
          .put("ttl_30m_tokens", used.written() - used.writtenLong())
          .put("ttl_12h_tokens", used.writtenLong());
    }
    return reply;
  }

  @Override
  public String answerField() {
    return "output";
  }
}
