package dev.warmq.client.send;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Outcome;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Request;
import dev.warmq.client.simulator.Baselines;
import dev.warmq.client.simulator.Fault;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whole jobs on loopback, against the simulator's own books. */
class WholeJobTest {
  private static final String WRITES =
      "prices: {input: 2, cache_read: 0.2, cache_write: 2.5, output: 10}\n";
  private static final String AUTOMATIC =
      "cache: {mode: automatic, min_tokens: 1024}\nprices: {input: 2, cache_read: 0.2, output: 10}\n";
  private static final String EXPLICIT = "cache: {mode: explicit, min_tokens: 1024}\n" + WRITES;
  private static final List<Request> JOB =
      LoopbackRun.documents(300, 4000, new Random(7).ints(60, 1, 16).toArray());

  static Stream<Arguments> dialects() {
    return Stream.of(
        Arguments.of(Api.ANTHROPIC, EXPLICIT),
        Arguments.of(Api.BEDROCK, EXPLICIT),
        Arguments.of(Api.OPENAI_CHAT, EXPLICIT),
        Arguments.of(Api.OPENAI_CHAT, AUTOMATIC),
        Arguments.of(Api.OPENAI_RESPONSES, EXPLICIT),
        Arguments.of(Api.OPENAI_RESPONSES, AUTOMATIC),
        Arguments.of(Api.GEMINI, AUTOMATIC));
  }

  static SimulatedProvider start(Api api, String terms) {
    Provider truth =
        ProviderFile.parse(
            "api: %s\nbase_url: http://127.0.0.1:1\nmodel: m\n%s".formatted(api.key(), terms));
    return SimulatedProvider.start(truth, traits()).answerWith(prompt -> "word".repeat(40));
  }

  /** Slow enough that calls sent together cannot read each other's writes. */
  static Traits traits() {
    return Traits.typical().latency(Duration.ofMillis(15), 1e6, 1e4).answerTokens(40);
  }

  @ParameterizedTest
  @MethodSource("dialects")
  void everyDialectComesWithinTwoPercentOfTheLimit(Api api, String terms) throws IOException {
    try (SimulatedProvider server = start(api, terms)) {
      LoopbackRun run = LoopbackRun.of(server.provider(), JOB, null);

      assertThat(run.answered()).isEqualTo(JOB.size()).isEqualTo(server.books().billedCalls());
      assertThat(run.cost()).isEqualByComparingTo(server.books().bill());
      BigDecimal limit = new Baselines(server.provider(), traits(), JOB).limit().bill();
      assertThat(run.cost().doubleValue() / limit.doubleValue()).isBetween(0.999, 1.02);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"OPENAI_CHAT", "OPENAI_RESPONSES", "GEMINI", "BEDROCK"})
  void flexOutlastsCapacityErrorsAndIsBilledAtTheTierOfEachReply(Api api) throws IOException {
    List<Request> requests = LoopbackRun.documents(300, 2000, 20, 20, 20, 20, 20);
    try (SimulatedProvider server =
        start(api, "tier: flex\n" + (api == Api.BEDROCK ? EXPLICIT : AUTOMATIC))) {
      server
          .faults()
          .at(Fault.OVERLOADED, 60)
          .at(Fault.OVERLOADED, 61)
          .at(Fault.OVERLOADED, 62)
          .on(Fault.STANDARD_TIER, "Question 002");

      LoopbackRun run = LoopbackRun.of(server.provider(), requests, null);

      assertThat(run.answered()).isEqualTo(100).isEqualTo(server.books().billedCalls());
      assertThat(run.ended())
          .filteredOn(attempt -> attempt.outcome() == Outcome.THROTTLED)
          .hasSize(3);
      assertThat(
              run.ended().stream()
                  .map(Attempt::usage)
                  .filter(Objects::nonNull)
                  .collect(Collectors.groupingBy(Usage::tier, Collectors.counting())))
          .isEqualTo(Map.of(Tier.FLEX, 95L, Tier.STANDARD, 5L));
      assertThat(run.cost()).isEqualByComparingTo(server.books().bill());
    }
  }
}
