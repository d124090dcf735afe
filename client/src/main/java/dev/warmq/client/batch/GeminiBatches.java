package dev.warmq.client.batch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;

/** Gemini's Batch API, with the items in a file that has the batch's name. */
final class GeminiBatches implements BatchApi {
  private static final MediaType JSON_LINES = MediaType.get("application/jsonl");

  /** The HTTP status of each gRPC code. */
  private static final List<Integer> STATUSES =
      List.of(500, 503, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401);

  private static final String VERSION = "v1beta";

  private final Rest rest;
  private final HttpUrl root;
  private final HttpUrl batches;

  GeminiBatches(Rest rest) {
    this.rest = rest;
    root = rest.callsWithout("[^/]+/models/[^/]+");
    batches = Rest.under(root, VERSION, "batches");
  }

  // Gemini takes ten times as much, but an expired batch returns nothing at all.
  @Override
  public int maxItems() {
    return 50_000;
  }

  @Override
  public long maxBytes() {
    return 200_000_000;
  }

  @Override
  public String beforeItem(String itemId, boolean first) {
    return "{\"key\":\"" + itemId + "\",\"request\":";
  }

  @Override
  public String afterItem() {
    return "}\n";
  }

  @Override
  public String upload(OpenBatch batch, Scratch items) throws Trouble, IOException {
    HttpUrl uploads = Rest.under(root, "upload", VERSION, "files");
    ObjectNode file = Rest.JSON.createObjectNode();
    file.putObject("file")
        .put("name", "files/" + batch.label())
        .put("mimeType", JSON_LINES.toString());
    Headers start =
        Headers.of(
            "X-Goog-Upload-Protocol",
            "resumable",
            "X-Goog-Upload-Command",
            "start",
            "X-Goog-Upload-Header-Content-Length",
            Long.toString(items.size()),
            "X-Goog-Upload-Header-Content-Type",
            JSON_LINES.toString());
    HttpUrl session =
        HttpUrl.parse(
            String.valueOf(
                rest.post(uploads, start, Rest.body(file)).headers().get("x-goog-upload-url")));
    if (session == null) {
      throw Trouble.malformed("the reply has no x-goog-upload-url");
    }
    // The query names the session. The host stays the user's, whatever the reply says.
    HttpUrl here = uploads.newBuilder().encodedQuery(session.encodedQuery()).build();
    Headers whole =
        Headers.of("X-Goog-Upload-Command", "upload, finalize", "X-Goog-Upload-Offset", "0");
    return Rest.required(
        Rest.object(rest.post(here, whole, items.asBody(JSON_LINES))), "/file/name");
  }

  @Override
  public String create(OpenBatch batch, Scratch items) throws Trouble {
    ObjectNode body = Rest.JSON.createObjectNode();
    body.putObject("batch")
        .put("displayName", batch.label())
        .putObject("inputConfig")
        .put("fileName", batch.file());
    String method =
        lastName(rest.calls.encodedPath()).replace(":generateContent", ":batchGenerateContent");
    HttpUrl url =
        Rest.under(root, VERSION, "models").newBuilder().addEncodedPathSegment(method).build();
    return Rest.required(rest.post(url, Rest.body(body)), "/name");
  }

  /** The listing promises no order, so all of it is read. */
  @Override
  public Found find(OpenBatch batch) throws Trouble {
    String token = null;
    do {
      JsonNode page =
          rest.get(Rest.with(Rest.with(batches, "pageSize", "100"), "pageToken", token));
      for (JsonNode listed : page.path("operations")) {
        if (listed.at("/metadata/displayName").asText().equals(batch.label())) {
          return new Found(Rest.required(listed, "/name"), true);
        }
      }
      token = page.path("nextPageToken").asText("");
    } while (!token.isEmpty());
    return Found.NONE;
  }

  @Override
  public Status status(String id) throws Trouble {
    JsonNode batch = rest.get(Rest.under(batches, lastName(id)));
    State state =
        switch (Rest.required(batch, "/metadata/state").replaceFirst(".*_STATE_", "")) {
          case "SUCCEEDED" -> State.FINISHED;
          case "EXPIRED" -> State.EXPIRED;
          case "CANCELLED" -> State.CANCELLED;
          case "FAILED" -> statusOf(batch.path("error")) == 429 ? State.OVER_QUOTA : State.FAILED;
          default -> State.RUNNING;
        };
    String file =
        batch
            .at("/response/responsesFile")
            .asText(batch.at("/metadata/output/responsesFile").asText(""));
    // Only a batch that has succeeded returns what it counts.
    JsonNode counts = batch.at("/metadata/batchStats");
    long counted =
        counts.path("successfulRequestCount").asLong() + counts.path("failedRequestCount").asLong();
    return new Status(
        state,
        batch.at("/error/message").asText(""),
        file.isEmpty() ? List.of() : List.of(file),
        state == State.FINISHED ? counted : 0);
  }

  @Override
  public HttpUrl download(String file) {
    return Rest.with(
        Rest.under(root, "download", VERSION, "files", lastName(file) + ":download"),
        "alt",
        "media");
  }

  @Override
  public Result result(JsonNode line) {
    String id = line.path("key").asText();
    if (line.path("response").isObject()) {
      return Result.of(id, 200, line.path("response"));
    }
    JsonNode error = line.has("status") ? line.path("status") : line.path("error");
    return Result.of(id, statusOf(error), error);
  }

  @Override
  public void delete(OpenBatch batch, List<String> results) throws Trouble {
    for (String file : results) {
      rest.delete(Rest.under(root, VERSION, "files", lastName(file)));
    }
    rest.delete(
        Rest.under(
            root,
            VERSION,
            "files",
            lastName(Objects.requireNonNullElse(batch.file(), batch.label()))));
    if (batch.id() != null) {
      rest.delete(Rest.under(batches, lastName(batch.id())));
    }
  }

  private static int statusOf(JsonNode error) {
    int code = error.path("code").asInt();
    return code >= 0 && code < STATUSES.size() ? STATUSES.get(code) : code >= 400 ? code : 500;
  }

  private static String lastName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
