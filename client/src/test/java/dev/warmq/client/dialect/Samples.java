package dev.warmq.client.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.List;
import okhttp3.Headers;

/** One call with every kind of segment, and short ways to encode it and decode replies. */
final class Samples {
  static final String SCHEMA =
      quoted(
          "{'additionalProperties':false,'properties':{'z':{'type':'string'},'a':{'type':'string'}},"
              + "'required':['z','a'],'type':'object'}");
  static final String DOCUMENT =
      "A \"quoted\" \\ line\n\twith \u0001, é, 漢 and \uD83D\uDE00 </script>";
  static final int CAP = 256;

  static final List<Segment> SEGMENTS =
      List.of(
          Segment.of(
              Region.TOOLS,
              Role.TOOL,
              quoted("{'description':'Finds','name':'lookup','parameters':{'type':'object'}}")),
          Segment.of(Region.SCHEMA, Role.SCHEMA, SCHEMA),
          Segment.of(Region.SYSTEM, Role.SYSTEM, "RULES"),
          Segment.of(Region.EXAMPLES, Role.USER, "IN"),
          Segment.of(Region.EXAMPLES, Role.ASSISTANT, "OUT"),
          Segment.of(Region.CONTEXT, Role.USER, DOCUMENT),
          Segment.of(Region.TASK, Role.USER, "QUESTION"));

  /** A long-lived breakpoint after the system text, and an ordinary one after the document. */
  static final Call CALL = call(SEGMENTS, new Mark(2, true), new Mark(5, false));

  private static final ObjectMapper JSON = new ObjectMapper();

  private Samples() {}

  static Call call(List<Segment> segments, Mark... marks) {
    return new Call(new Request(Hash.ROOT, null, segments), CAP, List.of(marks), "route-1");
  }

  /** A server on loopback, with further lines of a provider file. */
  static Provider provider(Api api, String more) {
    return provider(api, "m", more);
  }

  static Provider provider(Api api, String model, String more) {
    return ProviderFile.parse(
        """
        api: %s
        model: %s
        base_url: http://127.0.0.1:1
        prices: {input: 3, cache_read: 0.3, cache_write: 3.75, cache_write_long: 6, output: 15}
        %s
        """
            .formatted(api.key(), model, more));
  }

  static Dialect dialect(Api api, String more) {
    return Dialects.of(provider(api, more));
  }

  static JsonNode body(Dialect dialect, Call call) {
    return json(new String(dialect.encode(call), UTF_8));
  }

  static Reply decode(Dialect dialect, int status, String body, String... headers) {
    return dialect.decode(status, Headers.of(headers), body.getBytes(UTF_8));
  }

  /** JSON that was written with single quotes. */
  static String quoted(String json) {
    return json.replace('\'', '"');
  }

  static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new AssertionError(e);
    }
  }
}
