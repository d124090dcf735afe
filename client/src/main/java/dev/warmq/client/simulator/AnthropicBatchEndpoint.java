package dev.warmq.client.simulator;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Anthropic's Message Batches. */
record AnthropicBatchEndpoint(Batches batches) implements Endpoint {
  private static final String PATH = "/v1/messages/batches";

  @Override
  public boolean serves(Received request) {
    return request.path().startsWith(PATH);
  }

  @Override
  public Due handle(Received request) {
    synchronized (batches) {
      if (request.is("POST", PATH)) {
        return create(request);
      }
      if (request.is("GET", PATH)) {
        List<Batches.Batch> listed = batches.batchesAfter(request.parameter("after_id"));
        ObjectNode page =
            Wire.JSON.createObjectNode().put("has_more", listed.size() > Batches.PAGE);
        page.putArray("data")
            .addAll(listed.stream().limit(Batches.PAGE).map(this::describe).toList());
        return Batches.reply(page);
      }
      String id = request.name("GET", PATH + "/", "/results");
      if (id != null) {
        Batches.Batch batch = batches.batch(id);
        Rejection.unless(batches.state(batch) != Batches.State.RUNNING, "the batch has not ended");
        return batches.download(
            Batches.lines(batch.results().stream().map(AnthropicBatchEndpoint::line)));
      }
      id = request.name("DELETE", PATH + "/", "");
      if (id != null) {
        batches.deleteBatch(id);
        return Batches.reply(
            Wire.JSON.createObjectNode().put("id", id).put("type", "message_batch_deleted"));
      }
      return Batches.reply(
          describe(batches.batch(String.valueOf(request.name("GET", PATH + "/", "")))));
    }
  }

  private Due create(Received request) {
    Batches.Batch batch =
        batches.create(request, MissingNode.getInstance(), () -> items(request.body()), true);
    if (batch.end() == Batches.State.OVER_QUOTA) {
      throw Rejection.throttled(Duration.ZERO);
    }
    return batches.accept(batch, this::describe);
  }

  private static Iterator<Batches.Item> items(byte[] body) {
    try {
      JsonParser json = Wire.JSON.createParser(body);
      json.nextToken();
      Rejection.unless(
          "requests".equals(json.nextFieldName())
              && json.nextToken() == JsonToken.START_ARRAY
              && json.nextToken() == JsonToken.START_OBJECT,
          "requests: at least one is required");
      MappingIterator<JsonNode> requests = Wire.JSON.readValues(json, JsonNode.class);
      return Stream.generate(() -> requests)
          .takeWhile(Iterator::hasNext)
          .map(Iterator::next)
          .map(item -> new Batches.Item(item.path("custom_id").asText(), item.path("params")))
          .iterator();
    } catch (IOException e) {
      throw new Rejection(Rejection.Kind.INVALID, "The request body is not valid JSON.");
    }
  }

  private ObjectNode describe(Batches.Batch batch) {
    boolean ended = batches.state(batch) != Batches.State.RUNNING;
    ObjectNode json =
        Wire.JSON.createObjectNode().put("id", batch.id()).put("type", "message_batch");
    json.put("processing_status", ended ? "ended" : "in_progress");
    json.put("created_at", batch.createdAt().toString());
    json.put("expires_at", batch.createdAt().plus(Duration.ofDays(1)).toString());
    // No client may follow this, for it need not be on the server that the user named.
    json.put("results_url", ended ? "elsewhere:" + batch.id() : null);
    ObjectNode counts = json.putObject("request_counts");
    for (String kind : List.of("processing", "succeeded", "errored", "canceled", "expired")) {
      counts.put(
          kind,
          batch.results().stream()
              .filter(result -> kind.equals(ended ? kind(result) : "processing"))
              .count());
    }
    return json;
  }

  private static ObjectNode line(Batches.Result result) {
    ObjectNode line = Wire.JSON.createObjectNode().put("custom_id", result.id());
    ObjectNode outcome = line.putObject("result").put("type", kind(result));
    if (result.status() != 0) {
      outcome.set(result.status() == 200 ? "message" : "error", result.body());
    }
    return line;
  }

  private static String kind(Batches.Result result) {
    return result.status() == 0 ? "expired" : result.status() == 200 ? "succeeded" : "errored";
  }
}
