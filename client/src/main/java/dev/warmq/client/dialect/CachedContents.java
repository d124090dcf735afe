package dev.warmq.client.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** The wire format of Gemini's explicit cache: a prefix is stored, and calls then name it. */
public final class CachedContents {
  /** An entry as its creation describes it. */
  public record Created(String name, long tokens) {}

  /** What a call that names an entry may not have itself. */
  private static final List<String> STORED_ONLY =
      List.of("systemInstruction", "tools", "toolConfig");

  private static final Pattern NAME = Pattern.compile("cachedContents/[\\w-]+");
  private static final Pattern ABOUT_AN_ENTRY = Pattern.compile("(?i)cached? ?content");

  private final Gemini gemini;

  public CachedContents(Provider provider) {
    gemini = new Gemini(provider);
  }

  /** The address of the entry with this name, or with none, where entries are created. */
  public HttpUrl address(HttpUrl calls, @Nullable String name) {
    String version = calls.encodedPath().replaceFirst("models/[^/]+$", "");
    return calls
        .newBuilder()
        .encodedPath(version + (name == null ? "cachedContents" : name))
        .build();
  }

  /** Stores the call's prompt up to the end of this segment. */
  public byte[] creation(Call call, int segment) {
    Call head = part(call, index -> index <= segment);
    ObjectNode body =
        gemini
            .tree(head)
            .retain(Stream.concat(STORED_ONLY.stream(), Stream.of("contents")).toList());
    body.put("model", "models/" + gemini.provider.model().replaceFirst("^models/", ""));
    return gemini.write(withLifetime(body), head);
  }

  /** Null if the reply names no entry. */
  public @Nullable Created created(byte[] reply) {
    JsonNode entry = Json.read(reply);
    String name = Json.text(entry.path("name"));
    return NAME.matcher(name).matches()
        ? new Created(name, Math.max(0, entry.at("/usageMetadata/totalTokenCount").asInt()))
        : null;
  }

  /** Starts an entry's lifetime again, which reading it does not. */
  public byte[] renewal() {
    return withLifetime(Json.object()).toString().getBytes(UTF_8);
  }

  /** The call, with the entry in place of its prompt up to the end of this segment. */
  public byte[] reading(Call call, int segment, String name) {
    List<Segment> segments = call.request().segments();
    Call tail = part(call, index -> index > segment || segments.get(index).role() == Role.SCHEMA);
    return gemini.write(gemini.tree(tail).remove(STORED_ONLY).put("cachedContent", name), tail);
  }

  /** Whether a call failed because its entry has expired or been deleted. */
  public boolean isGone(int status, byte[] reply) {
    return status / 100 == 4
        && status != 429
        && ABOUT_AN_ENTRY.matcher(Fault.excerpt(reply)).find();
  }

  private ObjectNode withLifetime(ObjectNode body) {
    return body.put(
        "ttl",
        BigDecimal.valueOf(gemini.provider.cache().ttl().toMillis(), 3)
                .stripTrailingZeros()
                .toPlainString()
            + "s");
  }

  private static Call part(Call call, IntPredicate kept) {
    Request whole = call.request();
    List<Segment> segments =
        IntStream.range(0, whole.segments().size())
            .filter(kept)
            .mapToObj(whole.segments()::get)
            .toList();
    return new Call(
        new Request(whole.hash(), null, segments), call.maxOutputTokens(), List.of(), null);
  }
}
