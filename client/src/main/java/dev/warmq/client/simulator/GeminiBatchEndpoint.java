package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gemini's Files and Batch APIs, for the model whose calls go to {@code callPath}. */
record GeminiBatchEndpoint(Batches batches, String callPath) implements Endpoint {
  private static final String UPLOADS = "/upload/v1beta/files";
  private static final String FILES = "/v1beta/files/";
  private static final String BATCHES = "/v1beta/batches";

  @Override
  public boolean serves(Received request) {
    return request.is("POST", createPath())
        || Stream.of(UPLOADS, FILES, "/download" + FILES, BATCHES)
            .anyMatch(request.path()::startsWith);
  }

  @Override
  public Due handle(Received request) {
    synchronized (batches) {
      if (request.is("POST", UPLOADS)) {
        return upload(request);
      }
      if (request.is("POST", createPath())) {
        return create(request);
      }
      if (request.is("GET", BATCHES)) {
        return page(batches.batchesAfter(request.parameter("pageToken")));
      }
      String id = request.name("GET", "/download" + FILES, ":download");
      if (id != null) {
        return batches.download(batches.file(id).content());
      }
      id = request.name("GET", BATCHES + "/", "");
      if (id != null) {
        return Batches.reply(describe(batches.batch(id)));
      }
      id = request.name("DELETE", FILES, "");
      if (id != null) {
        batches.deleteFile(id);
      } else {
        batches.deleteBatch(String.valueOf(request.name("DELETE", BATCHES + "/", "")));
      }
      return Batches.reply(Wire.JSON.createObjectNode());
    }
  }

  private String createPath() {
    return callPath.replace(":generateContent", ":batchGenerateContent");
  }

  private Due upload(Received request) {
    String command = String.valueOf(request.headers().getFirst("x-goog-upload-command"));
    ObjectNode reply = Wire.JSON.createObjectNode();
    if (command.equals("start")) {
      String name =
          CallEndpoint.parse(request.body()).at("/file/name").asText("files/" + batches.newName());
      Rejection.unless(name.matches("files/[a-z0-9][a-z0-9-]{0,38}[a-z0-9]"), "invalid file name");
      // Another port, where nothing listens: a client must keep to the server that the user named.
      String session =
          "http://" + LoopbackServer.HOST + ":1" + UPLOADS + "?upload_id=" + lastName(name);
      return Due.now(Response.json(200, reply).header("x-goog-upload-url", session));
    }
    String id = request.parameter("upload_id");
    Rejection.unless(id != null && command.equals("upload, finalize"), "unexpected upload command");
    reply
        .putObject("file")
        .put("name", "files/" + batches.store(String.valueOf(id), "", request.body()).id());
    return Batches.reply(reply);
  }

  private Due create(Received request) {
    JsonNode stated = CallEndpoint.parse(request.body()).path("batch");
    Rejection.unless(stated.has("displayName"), "batch.display_name is required");
    Iterable<Batches.Item> items =
        batches.itemsOf(
            lastName(stated.at("/inputConfig/fileName").asText()),
            line -> new Batches.Item(line.path("key").asText(), line.path("request")));
    Batches.Batch batch = batches.create(request, stated, items, false);
    if (batch.end() == Batches.State.OVER_QUOTA) {
      throw Rejection.throttled(Duration.ZERO);
    }
    if (batch.end() == Batches.State.FINISHED) {
      batches.store(
          "batch-" + batch.id(),
          "",
          Batches.lines(batch.results().stream().map(GeminiBatchEndpoint::line)));
    }
    return batches.accept(batches.filed(batch), this::describe);
  }

  private static ObjectNode line(Batches.Result result) {
    ObjectNode line = Wire.JSON.createObjectNode().put("key", result.id());
    if (result.status() == 200) {
      return line.set("response", result.body());
    }
    // A line has the gRPC code, not the HTTP status.
    int code = Map.of(400, 3, 404, 5, 403, 7, 429, 8, 503, 14).getOrDefault(result.status(), 13);
    line.putObject("error").put("code", code).set("message", result.body().at("/error/message"));
    return line;
  }

  private Due page(List<Batches.Batch> listed) {
    ObjectNode page = Wire.JSON.createObjectNode();
    listed.stream()
        .limit(Batches.PAGE)
        .forEach(batch -> page.withArrayProperty("operations").add(describe(batch)));
    if (listed.size() > Batches.PAGE) {
      page.put("nextPageToken", listed.get(Batches.PAGE - 1).id());
    }
    return Batches.reply(page);
  }

  private ObjectNode describe(Batches.Batch batch) {
    Batches.State state = batches.state(batch);
    ObjectNode json = Wire.JSON.createObjectNode().put("name", "batches/" + batch.id());
    ObjectNode metadata = batch.stated().deepCopy();
    metadata.put("createTime", batch.createdAt().toString());
    metadata.put(
        "state", "BATCH_STATE_" + (state == Batches.State.FINISHED ? "SUCCEEDED" : state.name()));
    if (state == Batches.State.FINISHED) {
      metadata.putObject("output").put("responsesFile", "files/batch-" + batch.id());
      metadata
          .putObject("batchStats")
          .put("successfulRequestCount", Long.toString(batch.succeeded()))
          .put("failedRequestCount", Long.toString(batch.failed()));
    }
    return json.put("done", state != Batches.State.RUNNING).set("metadata", metadata);
  }

  private static String lastName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
