package dev.warmq.client.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.call.Cause;
import dev.warmq.client.dialect.Prompt.Part;
import dev.warmq.client.dialect.Prompt.Turn;
import dev.warmq.client.provider.CacheTerms.Mode;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.provider.Vendor;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** OpenAI's Chat Completions, and the many servers that copy it. */
final class OpenAiChat extends OpenAiDialect {
  private static final int MAX_COST_DIGITS = 30;

  OpenAiChat(Provider provider) {
    super(provider);
  }

  @Override
  String path() {
    return "/chat/completions";
  }

  @Override
  String strictField() {
    return "/response_format/json_schema/strict";
  }

  @Override
  public boolean canMark(Role role) {
    return role != Role.SCHEMA && role != Role.TOOL;
  }

  @Override
  ObjectNode body(Call call, Prompt prompt) {
    // OpenAI's current models refuse the old name, and other servers may ignore the new one.
    boolean openAi = provider.vendor().isOpenAi() || takesCacheOptions();
    ObjectNode body =
        start(call).put(openAi ? "max_completion_tokens" : "max_tokens", call.maxOutputTokens());
    for (Part part : prompt.tools()) {
      body.withArrayProperty("tools")
          .addObject()
          .put("type", "function")
          .set("function", tool(part, "parameters"));
    }
    Segment schema = prompt.schema();
    if (schema != null) {
      withSchema(
          body.putObject("response_format").put("type", "json_schema").putObject("json_schema"),
          schema);
    } else if (prompt.wantsJson()) {
      body.putObject("response_format").put("type", "json_object");
    }
    ArrayNode messages = body.putArray("messages");
    for (Turn turn : prompt.turns()) {
      addContent(messages.addObject().put("role", turn.roleName()), turn);
    }
    return body;
  }

  private void addContent(ObjectNode message, Turn turn) {
    // Every server takes a string. With breakpoints, a message keeps one shape, marked or not.
    if (turn.parts().size() == 1 && provider.cache().mode() != Mode.EXPLICIT) {
      message.set("content", turn.parts().get(0).leaf());
      return;
    }
    ArrayNode content = message.putArray("content");
    for (Part part : turn.parts()) {
      ObjectNode block = content.addObject().put("type", "text").set("text", part.leaf());
      if (provider.vendor() == Vendor.OPENROUTER) {
        AnthropicMessages.marked(block, part);
      } else if (part.marked()) {
        block.putObject("prompt_cache_breakpoint").put("mode", "explicit");
      }
    }
  }

  @Override
  void readAnswer(JsonNode reply, Answer answer) {
    JsonNode choice = reply.path("choices").path(0);
    JsonNode message = choice.path("message");
    answer.addText(message.path("content"));
    for (JsonNode part : message.path("content")) {
      answer.addText(part.path("text"));
    }
    for (JsonNode call : message.path("tool_calls")) {
      answer.addToolCall(call.at("/function/name"), call.at("/function/arguments"));
    }
    String finish = Json.text(choice.path("finish_reason"));
    switch (finish) {
      case "length", "model_length", "max_tokens" -> answer.truncate(finish);
      case "content_filter" -> answer.fail(Cause.REFUSED, "stopped by a content filter");
      case "insufficient_system_resource", "aborted", "abort", "error" ->
          answer.fail(
              Cause.UNAVAILABLE,
              "the server gave up (%s) %s"
                  .formatted(finish, Json.text(choice.at("/error/message"))));
      default -> {
        // Compatible servers have many words for a normal end.
      }
    }
    String refusal = Json.text(message.path("refusal"));
    if (!refusal.isEmpty()) {
      answer.fail(Cause.REFUSED, refusal);
    }
  }

  @Override
  Usage readUsage(JsonNode reply) {
    JsonNode usage = reply.path("usage");
    JsonNode details = usage.path("prompt_tokens_details");
    JsonNode[] reads = {
      details.path("cached_tokens"),
      usage.path("prompt_cache_hit_tokens"), // DeepSeek
      reply.path("timings").path("cache_n") // llama.cpp
    };
    long input = Tokens.required(usage.path("prompt_tokens"));
    long output = Tokens.required(usage.path("completion_tokens"));
    long reasoning =
        Tokens.optional(usage.path("completion_tokens_details").path("reasoning_tokens"));
    Usage stated =
        new Usage(
            input,
            Tokens.optional(reads),
            Tokens.optional(
                details.path("cache_write_tokens"),
                usage.path("cache_creation_input_tokens")), // LiteLLM
            0,
            output,
            Math.min(reasoning, output),
            Tokens.anyStated(reads),
            Tokens.tier(reply.path("service_tier")),
            provider.vendor() == Vendor.OPENROUTER ? statedCost(usage) : null);
    return Tokens.upTo(usage.path("total_tokens"), stated, reasoning);
  }

  /** With the customer's own upstream key, {@code cost} is only OpenRouter's fee. */
  private static @Nullable BigDecimal statedCost(JsonNode usage) {
    BigDecimal cost = dollars(usage.path("cost"));
    if (cost == null || !usage.path("is_byok").asBoolean()) {
      return cost;
    }
    BigDecimal upstream = dollars(usage.at("/cost_details/upstream_inference_cost"));
    return upstream == null ? null : cost.add(upstream);
  }

  private static @Nullable BigDecimal dollars(JsonNode amount) {
    BigDecimal dollars = amount.decimalValue();
    return amount.isNumber()
            && dollars.signum() >= 0
            && Math.abs(dollars.scale()) <= MAX_COST_DIGITS
        ? dollars
        : null;
  }
}
