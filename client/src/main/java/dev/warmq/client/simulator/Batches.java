package dev.warmq.client.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The batches and files of a simulated provider. A batch's items are billed when it is created, all
 * at once and in no order, so none reads what another writes unless answers take no time.
 */
public final class Batches {
  /** An item as it was submitted. */
  record Item(String id, JsonNode body) {}

  /** {@code status} is zero for an item that expired. */
  record Result(String id, int status, JsonNode body) {}

  enum State {
    RUNNING,
    FINISHED,
    EXPIRED,
    OVER_QUOTA
  }

  /** {@code stated} is what its creator said of it. */
  record Batch(
      String id,
      Instant createdAt,
      JsonNode stated,
      List<Result> results,
      long succeeded,
      long failed,
      long tokens,
      long endsAt,
      State end) {}

  record File(String id, String name, Instant createdAt, byte[] content) {}

  /** Small, so that clients have to turn pages. */
  static final int PAGE = 3;

  private static final int BYTES_A_TOKEN = 4;

  private final Wire wire;
  private final CallEndpoint calls;
  private final Random random = new Random(1);

  // All guarded by this.
  private final Map<String, Batch> batches = new LinkedHashMap<>();
  private final Map<String, File> files = new LinkedHashMap<>();
  private final List<Integer> sizes = new ArrayList<>();
  private boolean held;
  private boolean loseNextReply;
  private boolean cutNextDownload;
  private int expireNextAfter = Integer.MAX_VALUE;
  private long tokenQuota = Long.MAX_VALUE;
  private long names;

  Batches(Wire wire, CallEndpoint calls) {
    this.wire = wire;
    this.calls = calls;
  }

  /** While it is on, no batch ends. */
  public synchronized Batches hold(boolean on) {
    held = on;
    return this;
  }

  /** Creates the next batch, and then closes the connection without a reply. */
  public synchronized Batches loseNextReply() {
    loseNextReply = true;
    return this;
  }

  /** The next download of results ends halfway, as if it were whole. */
  public synchronized Batches cutNextDownload() {
    cutNextDownload = true;
    return this;
  }

  /** The next batch expires with this many items done. At Gemini, none is. */
  public synchronized Batches expireNextAfter(int items) {
    expireNextAfter = items;
    return this;
  }

  /** Refuses a batch that would bring the open ones above this many input tokens. */
  public synchronized Batches tokenQuota(long tokens) {
    tokenQuota = tokens;
    return this;
  }

  /** The number of items in each batch that was run, oldest first. */
  public synchronized List<Integer> sizes() {
    return List.copyOf(sizes);
  }

  /** How many files, or at Anthropic batches, still hold prompts or answers. */
  public synchronized long kept() {
    return files.size()
        + batches.values().stream().filter(batch -> !batch.results().isEmpty()).count();
  }

  /** Runs a batch, unless it is over the quota. The items are read twice, and never all held. */
  Batch create(
      Endpoint.Received request, JsonNode stated, Iterable<Item> items, boolean keepsPartial) {
    long tokens = 0;
    Set<String> ids = new HashSet<>();
    for (Item item : items) {
      Rejection.unless(
          item.id().matches("[\\w-]{1,64}") && ids.add(item.id()), "bad or repeated id");
      tokens += item.body().toString().length() / BYTES_A_TOKEN;
    }
    Rejection.unless(!ids.isEmpty(), "a batch needs at least one request");
    long queued =
        batches.values().stream()
            .filter(open -> state(open) == State.RUNNING)
            .mapToLong(Batch::tokens)
            .sum();
    if (queued + tokens > tokenQuota) {
      return new Batch(
          newName(),
          Instant.now(),
          stated,
          List.of(),
          0,
          0,
          0,
          System.nanoTime(),
          State.OVER_QUOTA);
    }
    boolean expires = expireNextAfter < ids.size();
    int done = expires && !keepsPartial ? 0 : expireNextAfter;
    expireNextAfter = Integer.MAX_VALUE;
    List<Result> results = new ArrayList<>();
    long endsAt = System.nanoTime();
    for (Item item : items) {
      if (results.size() >= done) {
        results.add(new Result(item.id(), 0, MissingNode.getInstance()));
        continue;
      }
      Endpoint.Due due = answer(item, request);
      endsAt = Math.max(endsAt, due.dueAt());
      Response response = due.response();
      if (response != null) {
        results.add(new Result(item.id(), response.status(), CallEndpoint.parse(response.body())));
      }
    }
    Collections.shuffle(results, random);
    sizes.add(ids.size());
    long succeeded = results.stream().filter(result -> result.status() == 200).count();
    return new Batch(
        newName(),
        Instant.now(),
        stated,
        results,
        succeeded,
        results.size() - succeeded,
        tokens,
        endsAt,
        expires ? State.EXPIRED : State.FINISHED);
  }

  /** Keeps a new batch, and gives its description as the reply unless that is to be lost. */
  Endpoint.Due accept(Batch batch, Function<Batch, JsonNode> describe) {
    batches.put(batch.id(), batch);
    boolean lost = loseNextReply;
    loseNextReply = false;
    return new Endpoint.Due(
        lost ? null : Response.json(200, describe.apply(batch)), System.nanoTime());
  }

  /** Moves a batch's results to files, where its vendor keeps them there. */
  Batch filed(Batch batch) {
    return new Batch(
        batch.id(),
        batch.createdAt(),
        batch.stated(),
        List.of(),
        batch.succeeded(),
        batch.failed(),
        batch.tokens(),
        batch.endsAt(),
        batch.end());
  }

  State state(Batch batch) {
    boolean running =
        batch.end() != State.OVER_QUOTA && (held || batch.endsAt() - System.nanoTime() > 0);
    return running ? State.RUNNING : batch.end();
  }

  Batch batch(String id) {
    return found(batches.get(id), id);
  }

  File file(String id) {
    return found(files.get(id), id);
  }

  File store(String id, String name, byte[] content) {
    File file = new File(id, name, Instant.now(), content);
    files.put(id, file);
    return file;
  }

  /** The items of an uploaded file, which is then emptied to spare the memory. */
  Iterable<Item> itemsOf(String fileId, Function<JsonNode, Item> read) {
    File file = file(fileId);
    store(fileId, file.name(), new byte[0]);
    return () ->
        new BufferedReader(new InputStreamReader(new ByteArrayInputStream(file.content()), UTF_8))
            .lines()
            .map(line -> read.apply(CallEndpoint.parse(line.getBytes(UTF_8))))
            .iterator();
  }

  void deleteBatch(String id) {
    Rejection.unless(state(batch(id)) != State.RUNNING, "the batch has not ended");
    batches.remove(id);
  }

  void deleteFile(String id) {
    found(files.remove(id), id);
  }

  /** Newest first, from the one after the given id. One more than a page says that more follow. */
  List<Batch> batchesAfter(@Nullable String id) {
    return after(batches, id);
  }

  List<File> filesAfter(@Nullable String id) {
    return after(files, id);
  }

  String newName() {
    return "sim" + ++names;
  }

  static byte[] lines(Stream<? extends JsonNode> lines) {
    return lines.map(line -> line + "\n").collect(Collectors.joining()).getBytes(UTF_8);
  }

  Endpoint.Due download(byte[] content) {
    byte[] sent = cutNextDownload ? Arrays.copyOf(content, content.length / 2) : content;
    cutNextDownload = false;
    return Endpoint.Due.now(new Response(200, new HashMap<>(), sent));
  }

  static Endpoint.Due reply(JsonNode body) {
    return Endpoint.Due.now(Response.json(200, body));
  }

  private Endpoint.Due answer(Item item, Endpoint.Received request) {
    try {
      return calls.answer(item.body(), request, true);
    } catch (Rejection rejection) {
      return Endpoint.Due.now(wire.reject(rejection));
    }
  }

  private static <T> List<T> after(Map<String, T> oldestFirst, @Nullable String id) {
    List<String> ids = new ArrayList<>(oldestFirst.keySet());
    Collections.reverse(ids);
    return ids.stream().skip(ids.indexOf(id) + 1).limit(PAGE + 1).map(oldestFirst::get).toList();
  }

  private static <T> T found(@Nullable T thing, String id) {
    if (thing == null) {
      throw new Rejection(Rejection.Kind.NOT_FOUND, "No such object: " + id);
    }
    return thing;
  }
}
