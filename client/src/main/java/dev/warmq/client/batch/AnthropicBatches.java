package dev.warmq.client.batch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.send.Http;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Anthropic's Message Batches. A batch has no name of ours, so only its results tell whose it is.
 */
final class AnthropicBatches implements BatchApi {
  private final Rest rest;
  private final HttpUrl batches;

  /** The id of one item of each ended batch that a search has looked into. */
  private final Map<String, String> sampled = new HashMap<>();

  AnthropicBatches(Rest rest) {
    this.rest = rest;
    batches = Rest.under(rest.calls, "batches");
  }

  @Override
  public int maxItems() {
    return 100_000;
  }

  @Override
  public long maxBytes() {
    return 256_000_000;
  }

  @Override
  public String beforeItem(String itemId, boolean first) {
    return (first ? "{\"requests\":[" : ",") + "{\"custom_id\":\"" + itemId + "\",\"params\":";
  }

  @Override
  public String afterItem() {
    return "}";
  }

  @Override
  public String afterAll() {
    return "]}";
  }

  @Override
  public @Nullable String upload(OpenBatch batch, Scratch items) {
    return null;
  }

  @Override
  public String create(OpenBatch batch, Scratch items) throws Trouble {
    return Rest.required(rest.post(batches, items.asBody(Http.JSON)), "/id");
  }

  @Override
  public Found find(OpenBatch batch) throws Trouble, IOException {
    boolean sure = true;
    for (String after = null; ; ) {
      JsonNode page = rest.get(Rest.with(Rest.with(batches, "limit", "100"), "after_id", after));
      Rest.required(page, "/has_more");
      for (JsonNode listed : page.path("data")) {
        if (BatchApi.predates(listed.path("created_at").asText(), batch)) {
          return new Found(null, sure);
        }
        after = Rest.required(listed, "/id");
        if (size(listed) == batch.items()) {
          sure &= hasEnded(listed);
          if (hasEnded(listed) && sample(after).startsWith(batch.label())) {
            return new Found(after, true);
          }
        }
      }
      if (!page.path("has_more").asBoolean() || page.path("data").isEmpty()) {
        return new Found(null, sure);
      }
    }
  }

  @Override
  public Status status(String id) throws Trouble {
    JsonNode batch = rest.get(Rest.under(batches, id));
    return new Status(
        hasEnded(batch) ? State.FINISHED : State.RUNNING, "", List.of(id), size(batch));
  }

  /** The reply's {@code results_url} is not used, since it could name any host. */
  @Override
  public HttpUrl download(String id) {
    return Rest.under(batches, id, "results");
  }

  @Override
  public Result result(JsonNode line) {
    String id = line.path("custom_id").asText();
    JsonNode result = line.path("result");
    return switch (result.path("type").asText()) {
      case "errored" -> Result.of(id, statusOf(result.path("error")), result.path("error"));
      case "expired" -> Result.unrun(id, State.EXPIRED);
      case "canceled" -> Result.unrun(id, State.CANCELLED);
      default -> Result.of(id, 200, result.path("message"));
    };
  }

  @Override
  public void delete(OpenBatch batch, List<String> results) throws Trouble {
    if (batch.id() != null) {
      rest.delete(Rest.under(batches, batch.id()));
    }
  }

  private String sample(String id) throws Trouble, IOException {
    String item = sampled.get(id);
    if (item == null) {
      try (Scratch results = new Scratch()) {
        rest.download(download(id), results.out());
        item = Rest.required(Rest.parse(String.valueOf(results.lines().readLine())), "/custom_id");
      }
      sampled.put(id, item);
    }
    return item;
  }

  private static long size(JsonNode batch) {
    return batch.path("request_counts").valueStream().mapToLong(JsonNode::asLong).sum();
  }

  private static boolean hasEnded(JsonNode batch) throws Trouble {
    return Rest.required(batch, "/processing_status").equals("ended");
  }

  private static int statusOf(JsonNode error) {
    return switch (error.at("/error/type").asText(error.path("type").asText())) {
      case "invalid_request_error" -> 400;
      case "authentication_error" -> 401;
      case "billing_error" -> 402;
      case "permission_error" -> 403;
      case "not_found_error" -> 404;
      case "request_too_large" -> 413;
      case "rate_limit_error" -> 429;
      case "overloaded_error" -> 529;
      default -> 500;
    };
  }
}
