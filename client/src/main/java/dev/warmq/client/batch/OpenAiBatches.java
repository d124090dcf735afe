package dev.warmq.client.batch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import org.jspecify.annotations.Nullable;

/** OpenAI's Batch API, for either of its endpoints. */
final class OpenAiBatches implements BatchApi {
  private static final MediaType JSON_LINES = MediaType.get("application/jsonl");
  private static final String LABEL = "warmq_batch";

  private final Rest rest;
  private final String endpoint;
  private final HttpUrl files;
  private final HttpUrl batches;

  OpenAiBatches(Rest rest, String path) {
    this.rest = rest;
    endpoint = "/v1" + path;
    HttpUrl root = rest.callsWithout(path.substring(1));
    files = Rest.under(root, "files");
    batches = Rest.under(root, "batches");
  }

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
    return "{\"custom_id\":\""
        + itemId
        + "\",\"method\":\"POST\",\"url\":\""
        + endpoint
        + "\",\"body\":";
  }

  @Override
  public String afterItem() {
    return "}\n";
  }

  @Override
  public String upload(OpenBatch batch, Scratch items) throws Trouble {
    MultipartBody form =
        new MultipartBody.Builder()
            .setType(MultipartBody.FORM)
            .addFormDataPart("purpose", "batch")
            .addFormDataPart("file", fileName(batch), items.asBody(JSON_LINES))
            .build();
    return Rest.required(rest.post(files, form), "/id");
  }

  @Override
  public String create(OpenBatch batch, Scratch items) throws Trouble {
    ObjectNode body = Rest.JSON.createObjectNode().put("input_file_id", batch.file());
    body.put("endpoint", endpoint).put("completion_window", "24h");
    body.putObject("metadata").put(LABEL, batch.label());
    return Rest.required(rest.post(batches, Rest.body(body)), "/id");
  }

  @Override
  public Found find(OpenBatch batch) throws Trouble {
    // A gateway may drop the metadata, but no other batch has this file.
    String id =
        search(
            batches,
            batch,
            listed ->
                listed.path("metadata").path(LABEL).asText().equals(batch.label())
                    || listed.path("input_file_id").asText().equals(batch.file()));
    return new Found(id, true);
  }

  @Override
  public Status status(String id) throws Trouble {
    JsonNode batch = rest.get(Rest.under(batches, id));
    JsonNode error = batch.at("/errors/data/0");
    String code = error.path("code").asText("");
    State state =
        switch (Rest.required(batch, "/status")) {
          case "completed" -> State.FINISHED;
          case "expired" -> State.EXPIRED;
          case "cancelled" -> State.CANCELLED;
          case "failed" -> code.equals("token_limit_exceeded") ? State.OVER_QUOTA : State.FAILED;
          default -> State.RUNNING;
        };
    List<String> results =
        Stream.of("output_file_id", "error_file_id")
            .map(field -> batch.path(field).asText(""))
            .filter(file -> !file.isEmpty())
            .toList();
    // A batch that ended early need not list the items that it never ran.
    long counted =
        batch.at("/request_counts/completed").asLong()
            + (state == State.FINISHED ? batch.at("/request_counts/failed").asLong() : 0);
    return new Status(
        state, (code + " " + error.path("message").asText("")).strip(), results, counted);
  }

  @Override
  public HttpUrl download(String file) {
    return Rest.under(files, file, "content");
  }

  @Override
  public Result result(JsonNode line) {
    String id = line.path("custom_id").asText();
    JsonNode response = line.path("response");
    if (response.path("body").isObject()) {
      return Result.of(id, response.path("status_code").asInt(200), response.path("body"));
    }
    return switch (line.at("/error/code").asText()) {
      case "batch_expired" -> Result.unrun(id, State.EXPIRED);
      case "batch_cancelled" -> Result.unrun(id, State.CANCELLED);
      default -> Result.of(id, Math.max(response.path("status_code").asInt(500), 400), line);
    };
  }

  @Override
  public void delete(OpenBatch batch, List<String> results) throws Trouble {
    String input = batch.file();
    if (input == null) {
      input =
          search(
              Rest.with(files, "purpose", "batch"),
              batch,
              listed -> listed.path("filename").asText().equals(fileName(batch)));
    }
    for (String file : Stream.concat(results.stream(), Stream.ofNullable(input)).toList()) {
      rest.delete(Rest.under(files, file));
    }
  }

  /** Goes through a listing, which has the newest first, as far back as the batch. */
  private @Nullable String search(HttpUrl listing, OpenBatch batch, Predicate<JsonNode> wanted)
      throws Trouble {
    long earliest = batch.startedAt().minus(CLOCK_SLACK).getEpochSecond();
    for (String after = null; ; ) {
      JsonNode page = rest.get(Rest.with(Rest.with(listing, "limit", "100"), "after", after));
      if (!page.path("data").isArray()) {
        throw Trouble.malformed("the listing has no data");
      }
      for (JsonNode listed : page.path("data")) {
        after = Rest.required(listed, "/id");
        if (wanted.test(listed)) {
          return after;
        }
        if (listed.path("created_at").asLong(earliest) < earliest) {
          return null;
        }
      }
      if (!page.path("has_more").asBoolean() || page.path("data").isEmpty()) {
        return null;
      }
    }
  }

  private static String fileName(OpenBatch batch) {
    return batch.label() + ".jsonl";
  }
}
