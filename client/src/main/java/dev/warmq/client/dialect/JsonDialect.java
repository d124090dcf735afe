package dev.warmq.client.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.call.Cause;
import dev.warmq.client.dialect.Prompt.Breakpoint;
import dev.warmq.client.dialect.Prompt.Part;
import dev.warmq.client.dialect.Prompt.Turn;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** What all wire formats share, which leaves each one its names and shapes. */
abstract class JsonDialect implements Dialect {
  /** Vendors ask for a schema's name. It is part of the prefix, so it never changes. */
  static final String SCHEMA_NAME = "answer";

  private static final String SCHEMA_LEAD = "Reply with JSON alone, valid under this JSON Schema: ";
  private static final int FRAMING_BYTES = 128;

  final Provider provider;
  final JsonNode params;
  private final Memo<JsonNode> tools = new Memo<>(tool -> Json.read(tool.utf8()));
  private final Memo<Segment> describedSchemas =
      new Memo<>(
          schema -> Segment.of(schema.region(), Role.SYSTEM, SCHEMA_LEAD + schema.text() + "\n\n"));

  JsonDialect(Provider provider) {
    this.provider = provider;
    this.params = Json.read(provider.params().getBytes(UTF_8));
  }

  /** The encoded path that follows the base URL. */
  abstract String path();

  /** The request body, before {@code params}. */
  abstract ObjectNode body(Call call, Prompt prompt);

  abstract void readAnswer(JsonNode reply, Answer answer);

  /** Throws {@link IllegalArgumentException} if the counts are missing or contradict each other. */
  abstract Usage readUsage(JsonNode reply);

  /** Why the vendor would refuse to enforce this schema. */
  abstract List<String> unenforceable(JsonNode schema);

  @Override
  public final URI endpoint(URI baseUrl) {
    HttpUrl base = HttpUrl.get(baseUrl.toString());
    String start = base.encodedPath().replaceFirst("/+$", "");
    // People often include the path's start, such as /v1, or all of it.
    String path = path();
    int given = path.length();
    while (!start.endsWith(path.substring(0, given))) {
      given = path.lastIndexOf('/', given - 1);
    }
    return base.newBuilder().encodedPath(start + path.substring(given)).build().uri();
  }

  @Override
  public boolean writesUnasked() {
    return provider.cache().mode() == CacheTerms.Mode.AUTOMATIC;
  }

  @Override
  public final byte[] encode(Call call) {
    return write(tree(call), call);
  }

  final ObjectNode tree(Call call) {
    ObjectNode body = body(call, prompt(call));
    Json.merge(body, params);
    return body;
  }

  /** The call gives the size to expect. */
  final byte[] write(ObjectNode body, Call call) {
    int size = 4 * FRAMING_BYTES + provider.params().length();
    for (Segment segment : call.request().segments()) {
      size += FRAMING_BYTES + segment.escaped().length;
    }
    return Json.write(body, size);
  }

  @Override
  public final Reply decode(int status, Headers headers, byte[] body) {
    JsonNode root = Json.read(body);
    Answer answer = new Answer();
    Duration retryAfter = ReplyHeaders.retryAfter(headers);
    JsonNode error = root.path("error");
    if (status / 100 != 2 || !error.isEmpty() || !Json.text(error).isEmpty() && error.isTextual()) {
      Fault fault = Fault.of(status, headers, root, body);
      answer.fail(cause(fault, headers), fault.detail());
      retryAfter = retryAfter == null ? fault.retryDelay() : retryAfter;
    } else {
      readAnswer(root, answer);
    }
    String text = answer.text();
    if (text == null && answer.cause() == null) {
      answer.fail(Cause.MALFORMED, "the reply holds no answer: " + Fault.excerpt(body));
    }
    return new Reply(
        answer.cause(),
        text,
        answer.isToolCall(),
        answer.cause() == null ? "" : Fault.brief(answer.detail()),
        usage(root),
        requestId(headers, root),
        retryAfter,
        ReplyHeaders.quota(headers));
  }

  @Override
  public final List<String> schemaProblems(JsonNode schema) {
    return provider.structuredOutput() ? unenforceable(schema) : List.of();
  }

  /** A tool's name and description, and its parameters under the given key. */
  final ObjectNode tool(Part part, String parametersKey) {
    JsonNode tool = tools.of(part.segment());
    ObjectNode json = Json.object().set("name", tool.path("name"));
    if (!Json.text(tool.path("description")).isEmpty()) {
      json.set("description", tool.path("description"));
    }
    JsonNode parameters = tool.path("parameters");
    return json.set(
        parametersKey, parameters.isEmpty() ? Json.object().put("type", "object") : parameters);
  }

  /** The header that carries a key, or none for a server without keys. */
  static Headers.Builder keyHeader(String name, String scheme, ApiKey key) {
    Headers.Builder headers = new Headers.Builder();
    // The checked form of add would quote the value in its exception.
    return key.secret().isEmpty()
        ? headers
        : headers.addUnsafeNonAscii(name, scheme + key.secret());
  }

  private Prompt prompt(Call call) {
    List<Part> toolParts = new ArrayList<>();
    List<Turn> turns = new ArrayList<>();
    Segment schema = null;
    boolean wantsJson = false;
    List<Segment> segments = call.request().segments();
    for (int i = 0; i < segments.size(); i++) {
      Segment segment = segments.get(i);
      Breakpoint breakpoint = canMark(segment.role()) ? breakpoint(call, i) : Breakpoint.NONE;
      if (segment.role() == Role.SCHEMA) {
        wantsJson = true;
        if (provider.structuredOutput()) {
          schema = segment;
          continue;
        }
        segment = describedSchemas.of(segment);
      }
      Part part = new Part(segment, breakpoint);
      if (segment.role() == Role.TOOL) {
        toolParts.add(part);
        continue;
      }
      if (turns.isEmpty() || turns.get(turns.size() - 1).role() != segment.role()) {
        turns.add(new Turn(segment.role(), new ArrayList<>()));
      }
      turns.get(turns.size() - 1).parts().add(part);
    }
    return new Prompt(toolParts, schema, wantsJson, turns);
  }

  private Breakpoint breakpoint(Call call, int segment) {
    CacheTerms cache = provider.cache();
    for (Mark mark : call.marks()) {
      if (mark.segment() == segment && cache.mode() == CacheTerms.Mode.EXPLICIT) {
        boolean longLived = cache.alwaysLong() || mark.longLived() && cache.longTtl() != null;
        return longLived ? Breakpoint.LONG : Breakpoint.SHORT;
      }
    }
    return Breakpoint.NONE;
  }

  private Cause cause(Fault fault, Headers headers) {
    Cause cause = fault.cause();
    // Flex sheds load as a matter of course, which must not use up a request's attempts.
    if (provider.tier() == Tier.FLEX && fault.status() == 503) {
      return Cause.THROTTLED;
    }
    String shouldRetry = headers.get("x-should-retry");
    if (cause == Cause.REJECTED && "true".equals(shouldRetry)) {
      return Cause.UNAVAILABLE;
    }
    return cause == Cause.UNAVAILABLE && "false".equals(shouldRetry) ? Cause.REJECTED : cause;
  }

  private @Nullable Usage usage(JsonNode root) {
    try {
      Usage usage = readUsage(root);
      // No prompt is empty, so this is a server that fills in zeros where it has no counts.
      return usage.input() == 0 ? null : usage;
    } catch (IllegalArgumentException unusable) {
      return null;
    }
  }

  private static @Nullable String requestId(Headers headers, JsonNode root) {
    String id = ReplyHeaders.requestId(headers);
    return id != null ? id : root.path(root.has("id") ? "id" : "responseId").textValue();
  }
}
