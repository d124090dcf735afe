package dev.warmq.client.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.warmq.client.call.Cause;
import dev.warmq.client.dialect.Dialect;
import dev.warmq.client.dialect.Dialects;
import dev.warmq.client.dialect.Reply;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.send.Http;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.Objects;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** Requests to one provider's batch API. Every address is built from its base URL. */
final class Rest implements AutoCloseable {
  static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  final Dialect dialect;

  /** Where ordinary calls go. */
  final HttpUrl calls;

  private final ApiKey key;
  private final Headers headers;
  private final Http http;

  Rest(Provider provider, ApiKey key) {
    this.key = key;
    dialect = Dialects.of(provider);
    URI endpoint = dialect.endpoint(provider.replicas().get(0));
    calls = HttpUrl.get(endpoint.toString());
    headers = dialect.headers(endpoint, new byte[0], key);
    http = new Http(1, provider.timeout(), calls.isHttps());
  }

  /** The address of calls, with the end of its path that matches the pattern taken off. */
  HttpUrl callsWithout(String ending) {
    return calls
        .newBuilder()
        .encodedPath(calls.encodedPath().replaceFirst(ending + "$", ""))
        .build();
  }

  /** Each name is one segment, whatever a provider has put in it. */
  static HttpUrl under(HttpUrl base, String... names) {
    HttpUrl.Builder url = base.newBuilder();
    Arrays.stream(names).forEach(url::addPathSegment);
    return url.build();
  }

  /** Leaves out a parameter whose value is null. */
  static HttpUrl with(HttpUrl url, String parameter, @Nullable String value) {
    return value == null ? url : url.newBuilder().setQueryParameter(parameter, value).build();
  }

  static RequestBody body(JsonNode json) {
    return RequestBody.create(json.toString().getBytes(UTF_8), Http.JSON);
  }

  static String required(JsonNode reply, String pointer) throws Trouble {
    String text = reply.at(pointer).asText("");
    if (text.isEmpty()) {
      throw Trouble.malformed("the reply has no " + pointer.substring(1));
    }
    return text;
  }

  /** The tree, or a missing node for anything but JSON. */
  static JsonNode parse(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException | NumberFormatException e) {
      return MissingNode.getInstance();
    }
  }

  JsonNode get(HttpUrl url) throws Trouble {
    return object(send("GET", url, Headers.of(), null, null));
  }

  JsonNode post(HttpUrl url, RequestBody body) throws Trouble {
    return object(post(url, Headers.of(), body));
  }

  Http.Answer post(HttpUrl url, Headers more, RequestBody body) throws Trouble {
    return send("POST", url, more, body, null);
  }

  void download(HttpUrl url, OutputStream into) throws Trouble {
    send("GET", url, Headers.of(), null, into);
  }

  /** What is gone already, or may not be deleted, is left to the provider's own expiry. */
  void delete(HttpUrl url) throws Trouble {
    try {
      send("DELETE", url, Headers.of(), null, null);
    } catch (Trouble trouble) {
      if (trouble.passes()) {
        throw trouble;
      }
    }
  }

  /** Reads the reply to one item as that of an ordinary call. */
  Reply decode(int status, String body) {
    return dialect.decode(
        status, Headers.of(), (status / 100 == 2 ? body : key.scrub(body)).getBytes(UTF_8));
  }

  @Override
  public void close() {
    http.close();
  }

  static JsonNode object(Http.Answer answer) throws Trouble {
    JsonNode json = parse(new String(answer.body(), UTF_8));
    if (!json.isObject()) {
      throw Trouble.malformed("the reply is not a JSON object");
    }
    return json;
  }

  private Http.Answer send(
      String method,
      HttpUrl url,
      Headers more,
      @Nullable RequestBody body,
      @Nullable OutputStream into)
      throws Trouble {
    String what = method + " " + url.encodedPath() + ": ";
    Http.Answer answer;
    try {
      answer = http.send(method, url, headers.newBuilder().addAll(more).build(), body, into);
    } catch (IOException e) {
      throw new Trouble(
          e instanceof Http.NotSent ? Cause.NOT_SENT : Cause.LOST, 0, null, what + e.getMessage());
    }
    if (answer.status() / 100 == 2) {
      return answer;
    }
    byte[] scrubbed = key.scrub(new String(answer.body(), UTF_8)).getBytes(UTF_8);
    Reply reply = dialect.decode(answer.status(), answer.headers(), scrubbed);
    throw new Trouble(
        Objects.requireNonNull(reply.cause()),
        answer.status(),
        reply.retryAfter(),
        what + reply.detail());
  }
}
