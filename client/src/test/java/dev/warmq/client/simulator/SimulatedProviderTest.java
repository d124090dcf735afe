package dev.warmq.client.simulator;

import static dev.warmq.client.simulator.Samples.ask;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.call.Cause;
import dev.warmq.client.dialect.Call;
import dev.warmq.client.dialect.Dialect;
import dev.warmq.client.dialect.Dialects;
import dev.warmq.client.dialect.Reply;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.KeySource;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatedProviderTest {
  private static final OkHttpClient HTTP =
      new OkHttpClient.Builder().retryOnConnectionFailure(false).build();
  private static final String KEY = "right-key";
  private static final String SCHEMA =
      """
      {"type":"object","properties":{"a":{"type":"string"}},"required":["a"],"additionalProperties":false}""";

  @ParameterizedTest
  @EnumSource(Api.class)
  void aSecondQuestionReadsTheDocumentAndBothSidesAgreeOnTheBill(Api api) throws IOException {
    try (SimulatedProvider server = start(api, "").requireKey(KEY)) {
      List<Prompt> seen = Collections.synchronizedList(new ArrayList<>());
      server.onCall((prompt, number) -> seen.add(prompt));
      Reply first = send(server, call("contract", "who?"));
      Reply second = send(server, call("contract", "when?"));

      assertThat(first.text()).startsWith("{\"a\":\"" + seen.get(0).stamp()).contains("who?");
      assertThat(second.text()).contains(seen.get(1).stamp(), "when?");
      assertThat(first.usage().cached()).isZero();
      assertThat(second.usage().cached()).isGreaterThanOrEqualTo(1000);
      assertThat(server.books().bill())
          .isEqualByComparingTo(cost(server, first).add(cost(server, second)));

      assertThat(send(server, call("contract", "who?")).text()).isEqualTo(first.text());
      assertThat(server.books().timesBilled(seen.get(0).stamp())).isEqualTo(2);
      assertThat(server.books().distinctPrompts()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @EnumSource(Api.class)
  void eachTroubleReadsAsItsCause(Api api) throws IOException {
    try (SimulatedProvider server = start(api, "")) {
      Faults faults = server.faults().tooLongOn("huge").refuseOn("nasty");
      for (Fault fault : Fault.values()) {
        faults.on(fault, fault.name());
      }

      assertThat(cause(server, "huge")).isEqualTo(Cause.TOO_LONG);
      assertThat(cause(server, "SERVER_ERROR")).isEqualTo(Cause.UNAVAILABLE);
      faults.outage(true);
      assertThat(cause(server, "fine")).isIn(Cause.UNAVAILABLE, Cause.THROTTLED);
      faults.outage(false);
      assertThat(server.books().billedCalls()).isZero();

      assertThat(cause(server, "nasty")).isEqualTo(Cause.REFUSED);
      assertThat(cause(server, "HTML")).isEqualTo(Cause.MALFORMED);
      assertThat(cause(server, "NO_ANSWER")).isEqualTo(Cause.MALFORMED);
      assertThat(send(server, call("d", "NO_USAGE")).usage()).isNull();
      assertThat(send(server, call("d", "GARBLED")).text()).isEqualTo("{\"garbled\": [");
      assertThatThrownBy(() -> cause(server, "DROPPED")).isInstanceOf(IOException.class);
      Reply cut = send(server, new Call(ask("d", "q"), 3, List.of(), null));
      assertThat(cut.cause()).isEqualTo(Cause.TRUNCATED);
      assertThat(cut.usage().output()).isEqualTo(3);
      assertThat(server.books().billedCalls()).isEqualTo(7);

      faults.credit(BigDecimal.ZERO);
      assertThat(cause(server, "fine")).isEqualTo(Cause.FATAL);
      faults.clear();
      server.requireKey("another");
      assertThat(cause(server, "fine")).isEqualTo(Cause.FATAL);
    }
  }

  @ParameterizedTest
  @EnumSource(Api.class)
  void aCallOverTheLimitIsThrottled(Api api) throws IOException {
    try (SimulatedProvider server = start(api, "requests_per_minute: 1").stateLimits()) {
      send(server, call("d", "q"));
      Reply throttled = send(server, call("d", "q"));

      assertThat(throttled.cause()).isEqualTo(Cause.THROTTLED);
      assertThat(server.books().rejections()).isEqualTo(Map.of(429, 1L));
      if (api != Api.BEDROCK) {
        assertThat(throttled.retryAfter()).isBetween(Duration.ofSeconds(1), Duration.ofSeconds(60));
      }
      assertThat(throttled.quota().requests())
          .isEqualTo(api == Api.BEDROCK || api == Api.GEMINI ? 0 : 1);
    }
  }

  @Test
  void refusesWhatTheVendorWould() throws IOException {
    List<Segment> five =
        IntStream.range(0, 5).mapToObj(i -> Samples.text(Region.CONTEXT, "d" + i, 1)).toList();
    List<Mark> marks = IntStream.range(0, 5).mapToObj(i -> new Mark(i, false)).toList();
    try (SimulatedProvider server = start(Api.ANTHROPIC, "")) {
      assertThat(send(server, new Call(request(five), 9, marks, null)).detail())
          .contains("maximum of 4");
      List<Segment> blank = List.of(Segment.of(Region.TASK, Role.USER, " \n"));
      assertThat(send(server, new Call(request(blank), 9, List.of(), null)).detail())
          .contains("non-whitespace");
    }
    Provider automatic = Samples.provider("openai-chat", "mode: automatic", "");
    try (SimulatedProvider server = SimulatedProvider.start(automatic, Traits.instant())) {
      Provider mistaken =
          server
              .provider()
              .withCache(Samples.provider("openai-chat", "mode: explicit", "").cache());
      assertThat(send(mistaken, 0, call("d", "q")).detail()).contains("Unsupported parameter");
    }
  }

  @Test
  void aReplicaCanBeStoppedAndStarted() throws IOException {
    try (SimulatedProvider server = start(Api.OPENAI_CHAT, "")) {
      server.stopReplica(1);
      assertThatThrownBy(() -> send(server.provider(), 1, call("d", "q")))
          .isInstanceOf(ConnectException.class);
      assertThat(cause(server, "q")).isNull();

      server.startReplica(1);
      assertThat(send(server.provider(), 1, call("d", "q")).usage().cached()).isZero();
      assertThat(server.books().billedCallsAt(1)).isEqualTo(1);
    }
  }

  @Test
  void holdsFarMoreCallsThanItHasThreads() throws InterruptedException {
    int calls = 200;
    CountDownLatch arrived = new CountDownLatch(calls);
    try (SimulatedProvider server = start(Api.ANTHROPIC, "")) {
      server.faults().share(Fault.SLOW, 1).slowBy(Duration.ofHours(1));
      server.onCall((prompt, number) -> arrived.countDown());
      for (int i = 0; i < calls; i++) {
        Thread caller =
            new Thread(
                () -> assertThatThrownBy(() -> cause(server, "q")).isInstanceOf(IOException.class));
        caller.start();
      }

      assertThat(arrived.await(30, TimeUnit.SECONDS)).isTrue();
      assertThat(server.books().peakInFlight()).isEqualTo(calls);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "api: anthropic, base_url: 'https://api.anthropic.com', model: claude-sonnet-5-5",
        "api: openai-responses, base_url: 'https://api.openai.com/v1', model: gpt-6-luna, tier: flex",
        "api: openai-chat, base_url: 'https://api.deepseek.com', model: deepseek-flash",
        "api: gemini, base_url: 'https://generativelanguage.googleapis.com', model: gemini-3.8-flash"
      })
  void standsInForARealProvider(String terms) throws IOException {
    Provider real =
        ProviderFile.parse(
            "{%s, api_key_env: UNSET, limits: {requests_per_minute: 10}}".formatted(terms));
    try (SimulatedProvider one = SimulatedProvider.like(real);
        SimulatedProvider other = SimulatedProvider.like(real)) {
      Provider simulated = one.provider();
      assertThat(simulated.key()).isEqualTo(KeySource.NONE);
      assertThat(simulated.replicas()).map(URI::getHost).containsExactly("127.0.0.1");
      assertThat(simulated.identity())
          .isNotEqualTo(real.identity())
          .isEqualTo(other.provider().identity());
      long speed = simulated.limits().requestsPerMinute() / 10;
      assertThat(speed).isGreaterThan(1);
      assertThat(simulated.cache().ttl()).isEqualTo(real.cache().ttl().dividedBy(speed));

      Reply reply = send(one, call("d", "q"));
      assertThat(reply.text()).startsWith("{\"a\":");
      assertThat(one.books().bill()).isEqualByComparingTo(cost(one, reply));
    }
  }

  private static SimulatedProvider start(Api api, String limits) {
    String cache = (api == Api.GEMINI ? "mode: automatic" : "mode: explicit") + ", min_tokens: 512";
    return SimulatedProvider.start(Samples.provider(api.key(), cache, limits), Traits.instant());
  }

  private static Call call(String document, String question) {
    List<Segment> segments = new ArrayList<>();
    segments.add(Segment.of(Region.SCHEMA, Role.SCHEMA, SCHEMA));
    segments.add(Samples.text(Region.SYSTEM, "rules", 100));
    segments.addAll(ask(document, question).segments());
    return new Call(request(segments), 100, List.of(new Mark(2, false)), null);
  }

  private static Request request(List<Segment> segments) {
    return new Request(Hash.ROOT, null, segments);
  }

  private static BigDecimal cost(SimulatedProvider server, Reply reply) {
    return server.provider().cost(reply.usage(), Instant.now());
  }

  private static Cause cause(SimulatedProvider server, String question) throws IOException {
    return send(server, call("d", question)).cause();
  }

  private static Reply send(SimulatedProvider server, Call call) throws IOException {
    return send(server.provider(), 0, call);
  }

  private static Reply send(Provider provider, int replica, Call call) throws IOException {
    Dialect dialect = Dialects.of(provider);
    URI endpoint = dialect.endpoint(provider.replicas().get(replica));
    byte[] body = dialect.encode(call);
    okhttp3.Request post =
        new okhttp3.Request.Builder()
            .url(endpoint.toString())
            .headers(dialect.headers(endpoint, body, new ApiKey(KEY)))
            .post(RequestBody.create(body, MediaType.get("application/json")))
            .build();
    try (okhttp3.Response response = HTTP.newCall(post).execute()) {
      return dialect.decode(response.code(), response.headers(), response.body().bytes());
    }
  }
}
