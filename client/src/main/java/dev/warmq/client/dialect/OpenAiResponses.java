package dev.warmq.client.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.call.Cause;
import dev.warmq.client.dialect.Prompt.Breakpoint;
import dev.warmq.client.dialect.Prompt.Part;
import dev.warmq.client.dialect.Prompt.Turn;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.stream.Collectors;

/** OpenAI's Responses API. */
final class OpenAiResponses extends OpenAiDialect {
  OpenAiResponses(Provider provider) {
    super(provider);
  }

  @Override
  String path() {
    return "/responses";
  }

  @Override
  String strictField() {
    return "/text/format/strict";
  }

  @Override
  public boolean canMark(Role role) {
    return role == Role.SYSTEM || role == Role.USER;
  }

  @Override
  ObjectNode body(Call call, Prompt prompt) {
    // Unless told not to, OpenAI keeps each response for 30 days or more.
    ObjectNode body =
        start(call).put("max_output_tokens", call.maxOutputTokens()).put("store", false);
    for (Part part : prompt.tools()) {
      body.withArrayProperty("tools")
          .add(tool(part, "parameters").put("type", "function").put("strict", false));
    }
    Segment schema = prompt.schema();
    if (schema != null) {
      withSchema(body.putObject("text").putObject("format").put("type", "json_schema"), schema);
    } else if (prompt.wantsJson()) {
      body.putObject("text").putObject("format").put("type", "json_object");
    }
    ArrayNode input = body.putArray("input");
    for (Turn turn : prompt.turns()) {
      addContent(input.addObject().put("type", "message").put("role", turn.roleName()), turn);
    }
    return body;
  }

  private static void addContent(ObjectNode message, Turn turn) {
    // An assistant's turn cannot hold input_text parts.
    if (turn.role() == Role.ASSISTANT) {
      message.put(
          "content",
          turn.parts().stream().map(part -> part.segment().text()).collect(Collectors.joining()));
      return;
    }
    ArrayNode content = message.putArray("content");
    for (Part part : turn.parts()) {
      ObjectNode block = content.addObject().put("type", "input_text").set("text", part.leaf());
      if (part.marked()) {
        ObjectNode breakpoint = block.putObject("prompt_cache_breakpoint").put("mode", "explicit");
        if (part.breakpoint() == Breakpoint.LONG) {
          breakpoint.put("ttl", "12h");
        }
      }
    }
  }

  @Override
  void readAnswer(JsonNode reply, Answer answer) {
    for (JsonNode item : reply.path("output")) {
      String type = Json.text(item.path("type"));
      if (type.equals("function_call")) {
        answer.addToolCall(item.path("name"), item.path("arguments"));
      } else if (type.equals("message") && !Json.text(item.path("phase")).equals("commentary")) {
        for (JsonNode part : item.path("content")) {
          answer.addText(part.path("text"));
          if (Json.text(part.path("type")).equals("refusal")) {
            answer.fail(Cause.REFUSED, Json.text(part.path("refusal")));
          }
        }
      }
    }
    String status = Json.text(reply.path("status"));
    String reason = Json.text(reply.path("incomplete_details").path("reason"));
    switch (status) {
      case "", "completed" -> {}
      case "incomplete" -> {
        if (reason.equals("content_filter")) {
          answer.fail(Cause.REFUSED, "stopped by a content filter");
        } else {
          answer.truncate(reason);
        }
      }
      case "failed", "cancelled" -> answer.fail(Cause.UNAVAILABLE, "the response is " + status);
      default -> answer.fail(Cause.MALFORMED, "the response is " + status);
    }
  }

  @Override
  Usage readUsage(JsonNode reply) {
    JsonNode usage = reply.path("usage");
    JsonNode details = usage.path("input_tokens_details");
    long output = Tokens.required(usage.path("output_tokens"));
    long reasoning = Tokens.optional(usage.path("output_tokens_details").path("reasoning_tokens"));
    Usage stated =
        new Usage(
            Tokens.required(usage.path("input_tokens")),
            Tokens.optional(details.path("cached_tokens")),
            Tokens.optional(details.path("cache_write_tokens")),
            Tokens.optional(details.path("cache_write_tokens_details").path("ttl_12h_tokens")),
            output,
            Math.min(output, reasoning),
            Tokens.anyStated(details.path("cached_tokens")),
            Tokens.tier(reply.path("service_tier")),
            null);
    return Tokens.upTo(usage.path("total_tokens"), stated, reasoning);
  }
}
