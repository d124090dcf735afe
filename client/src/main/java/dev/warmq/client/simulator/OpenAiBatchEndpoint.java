package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import okhttp3.MediaType;
import okhttp3.MultipartReader;
import okio.Okio;

/** OpenAI's Files and Batch APIs, for the calls that go to {@code callPath}. */
record OpenAiBatchEndpoint(Batches batches, String callPath) implements Endpoint {
  private static final String FILES = "/v1/files";
  private static final String BATCHES = "/v1/batches";

  @Override
  public boolean serves(Received request) {
    return request.path().startsWith(FILES) || request.path().startsWith(BATCHES);
  }

  @Override
  public Due handle(Received request) {
    synchronized (batches) {
      if (request.is("POST", FILES)) {
        return Batches.reply(describe(upload(request)));
      }
      if (request.is("POST", BATCHES)) {
        return create(request);
      }
      if (request.is("GET", FILES)) {
        return page(
            batches.filesAfter(request.parameter("after")).stream().map(this::describe).toList());
      }
      if (request.is("GET", BATCHES)) {
        return page(
            batches.batchesAfter(request.parameter("after")).stream().map(this::describe).toList());
      }
      String id = request.name("GET", FILES + "/", "/content");
      if (id != null) {
        return batches.download(batches.file(id).content());
      }
      id = request.name("DELETE", FILES + "/", "");
      if (id != null) {
        batches.deleteFile(id);
        return Batches.reply(
            Wire.JSON.createObjectNode().put("id", id).put("object", "file").put("deleted", true));
      }
      return Batches.reply(
          describe(batches.batch(String.valueOf(request.name("GET", BATCHES + "/", "")))));
    }
  }

  private Batches.File upload(Received request) {
    String boundary =
        MediaType.get(request.headers().getFirst("content-type")).parameter("boundary");
    String purpose = "";
    String name = "";
    byte[] content = new byte[0];
    try (MultipartReader form =
        new MultipartReader(
            Okio.buffer(Okio.source(new ByteArrayInputStream(request.body()))),
            String.valueOf(boundary))) {
      for (MultipartReader.Part part = form.nextPart(); part != null; part = form.nextPart()) {
        String disposition = String.valueOf(part.headers().get("content-disposition"));
        if (disposition.contains("name=\"purpose\"")) {
          purpose = part.body().readUtf8();
        } else {
          name = disposition.replaceFirst(".*filename=\"([^\"]*)\".*", "$1");
          content = part.body().readByteArray();
        }
      }
    } catch (IOException e) {
      throw new Rejection(Rejection.Kind.INVALID, "The form cannot be read.");
    }
    Rejection.unless(
        purpose.equals("batch") && name.endsWith(".jsonl"), "not a .jsonl file for a batch");
    return batches.store("file-" + batches.newName(), name, content);
  }

  private Due create(Received request) {
    ObjectNode stated = (ObjectNode) CallEndpoint.parse(request.body());
    Rejection.unless(stated.path("endpoint").asText().equals(callPath), "unexpected endpoint");
    Rejection.unless(stated.path("completion_window").asText().equals("24h"), "unexpected window");
    Batches.Batch batch =
        batches.create(
            request,
            stated,
            batches.itemsOf(stated.path("input_file_id").asText(), this::item),
            true);
    file(batch, stated, "output_file_id", result -> result.status() == 200);
    file(batch, stated, "error_file_id", result -> result.status() != 200);
    return batches.accept(batches.filed(batch), this::describe);
  }

  private Batches.Item item(JsonNode line) {
    Rejection.unless(
        line.path("method").asText().equals("POST") && line.path("url").asText().equals(callPath),
        "a line must be a POST to the batch's endpoint");
    return new Batches.Item(line.path("custom_id").asText(), line.path("body"));
  }

  private void file(
      Batches.Batch batch, ObjectNode stated, String field, Predicate<Batches.Result> belongs) {
    byte[] content =
        Batches.lines(batch.results().stream().filter(belongs).map(OpenAiBatchEndpoint::line));
    if (content.length > 0) {
      stated.put(field, batches.store("file-" + batches.newName(), field + ".jsonl", content).id());
    }
  }

  private static ObjectNode line(Batches.Result result) {
    ObjectNode line =
        Wire.JSON.createObjectNode().put("id", "batch_req").put("custom_id", result.id());
    line.putNull("response").putNull("error");
    if (result.status() == 0) {
      line.putObject("error").put("code", "batch_expired").put("message", "The window expired.");
    } else {
      line.putObject("response").put("status_code", result.status()).set("body", result.body());
    }
    return line;
  }

  private ObjectNode describe(Batches.Batch batch) {
    ObjectNode json = batch.stated().deepCopy();
    json.put("id", batch.id())
        .put("object", "batch")
        .put("created_at", batch.createdAt().getEpochSecond());
    Batches.State state = batches.state(batch);
    if (state == Batches.State.RUNNING) {
      json.putNull("output_file_id").putNull("error_file_id");
    } else if (state == Batches.State.OVER_QUOTA) {
      json.putObject("errors")
          .put("object", "list")
          .putArray("data")
          .addObject()
          .put("code", "token_limit_exceeded")
          .put("message", "Enqueued token limit reached.");
    } else {
      json.putObject("request_counts")
          .put("completed", batch.succeeded())
          .put("failed", batch.failed());
    }
    return json.put(
        "status",
        switch (state) {
          case RUNNING -> "in_progress";
          case FINISHED -> "completed";
          case EXPIRED -> "expired";
          case OVER_QUOTA -> "failed";
        });
  }

  private ObjectNode describe(Batches.File file) {
    ObjectNode json = Wire.JSON.createObjectNode().put("id", file.id()).put("object", "file");
    json.put("bytes", file.content().length).put("created_at", file.createdAt().getEpochSecond());
    return json.put("filename", file.name()).put("purpose", "batch").put("status", "processed");
  }

  private static Due page(List<ObjectNode> listed) {
    ObjectNode page = Wire.JSON.createObjectNode().put("object", "list");
    page.put("has_more", listed.size() > Batches.PAGE)
        .putArray("data")
        .addAll(listed.stream().limit(Batches.PAGE).toList());
    return Batches.reply(page);
  }
}
