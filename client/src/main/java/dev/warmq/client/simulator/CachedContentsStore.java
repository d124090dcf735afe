package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.request.Segment;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Gemini's explicit cache, which bills an entry's creation as input and its life by the hour. */
public final class CachedContentsStore {
  private static final String PATH = "/v1beta/cachedContents";
  private static final List<String> STORED_ONLY =
      List.of("systemInstruction", "tools", "toolConfig");
  private static final BigDecimal NANOS_AN_HOUR = BigDecimal.valueOf(Duration.ofHours(1).toNanos());

  private static final class Entry {
    final JsonNode body;
    final long tokens;
    final long createdAt = System.nanoTime();
    long expiresAt;

    Entry(JsonNode body, long tokens) {
      this.body = body;
      this.tokens = tokens;
    }
  }

  private final Provider provider;
  private final Traits traits;
  private final Books books;

  // Guarded by this.
  private final Map<String, Entry> entries = new HashMap<>();
  private long created;

  CachedContentsStore(Provider provider, Traits traits, Books books) {
    this.provider = provider;
    this.traits = traits;
    this.books = books;
  }

  /** How many entries have ever been created. */
  public synchronized long created() {
    return created;
  }

  /** How many are still there. Their storage is billed only when they go. */
  public synchronized int kept() {
    expire();
    return entries.size();
  }

  /** Drops every entry before its time. */
  public synchronized void loseAll() {
    List.copyOf(entries.keySet()).forEach(this::remove);
  }

  Endpoint endpoint() {
    return new Endpoint() {
      @Override
      public boolean serves(Received request) {
        return request.path().startsWith(PATH) && provider.priceRules().cacheStorage() != null;
      }

      @Override
      public Due handle(Received request) {
        return Due.now(Response.json(200, serve(request)));
      }
    };
  }

  /** Reads a call, with the entry that it names put back in front. */
  synchronized Prompt read(JsonNode call, Function<JsonNode, Prompt> wire) {
    Rejection.unless(
        STORED_ONLY.stream().noneMatch(call::has),
        "A call that names stored content cannot set system_instruction, tools or tool_config.");
    Wire.nonEmptyArray(call, "contents");
    Entry entry = entry(call.path("cachedContent").asText());
    ObjectNode whole = entry.body.deepCopy();
    call.path("contents").forEach(whole.withArrayProperty("contents")::add);
    call.forEachEntry(whole::putIfAbsent);
    Prompt prompt = wire.apply(whole);
    prompt.storedTokens = entry.tokens;
    return prompt;
  }

  private synchronized JsonNode serve(Endpoint.Received request) {
    ObjectNode reply = Wire.JSON.createObjectNode();
    String name = request.path().substring("/v1beta/".length());
    if (request.method().equals("DELETE")) {
      entry(name);
      remove(name);
      return reply;
    }
    JsonNode body = CallEndpoint.parse(request.body());
    String ttl = body.path("ttl").asText("3600s");
    Rejection.unless(ttl.matches("\\d+(\\.\\d+)?s"), "ttl: not a duration");
    name = request.is("POST", PATH) ? create(body) : name;
    Entry entry =
        request.is("POST", PATH) ? Objects.requireNonNull(entries.get(name)) : entry(name);
    entry.expiresAt = System.nanoTime() + Duration.parse("PT" + ttl).toNanos();
    reply.putObject("usageMetadata").put("totalTokenCount", entry.tokens);
    return reply.put("name", name);
  }

  private String create(JsonNode body) {
    Rejection.unless(
        body.path("model")
            .asText()
            .equals("models/" + provider.model().replaceFirst("^models/", "")),
        "unexpected model");
    Rejection.unless(!body.has("generationConfig"), "Unknown name generationConfig");
    Prompt prompt = new Prompt(body);
    GeminiWire.readTools(prompt, body);
    GeminiWire.readTexts(prompt, body);
    long tokens = traits.tokens(prompt.blocks().stream().mapToLong(Segment::size).sum());
    Rejection.unless(tokens >= provider.cache().minTokens(), "Cached content is too small.");
    books.charged(
        Tariff.prices(provider, Tier.STANDARD, tokens, Instant.now())
            .input()
            .multiply(BigDecimal.valueOf(tokens, 6)));
    String name = "cachedContents/sim" + ++created;
    entries.put(name, new Entry(body, tokens));
    return name;
  }

  private Entry entry(String name) {
    expire();
    Entry entry = entries.get(name);
    if (entry == null) {
      throw new Rejection(Rejection.Kind.BAD_KEY, "CachedContent not found (or permission denied)");
    }
    return entry;
  }

  private void expire() {
    long now = System.nanoTime();
    entries.entrySet().stream()
        .filter(named -> named.getValue().expiresAt - now <= 0)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::remove);
  }

  private void remove(String name) {
    Entry entry = Objects.requireNonNull(entries.remove(name));
    BigDecimal hours =
        BigDecimal.valueOf(Math.min(System.nanoTime(), entry.expiresAt) - entry.createdAt)
            .divide(NANOS_AN_HOUR, MathContext.DECIMAL64);
    books.charged(
        hours
            .multiply(BigDecimal.valueOf(entry.tokens, 6))
            .multiply(Objects.requireNonNull(provider.priceRules().cacheStorage())));
  }
}
