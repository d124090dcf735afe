package dev.warmq.client.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BaselinesTest {
  private static final double FAST = Double.POSITIVE_INFINITY;
  private static final Traits ONE_SECOND =
      Traits.typical().latency(Duration.ofSeconds(1), FAST, FAST).answerTokens(20);

  @Test
  void sortingAloneWastesWritesAndLeadersAloneWasteTime() {
    Baselines baselines = baselines("mode: explicit", "concurrency: 8", requests(10, 8));

    // Per document: 1,000 written, 7,000 read, 80 ordinary and 160 output tokens.
    assertThat(baselines.limit().bill()).isEqualByComparingTo("0.0566");
    assertThat(baselines.limit().duration()).hasSeconds(10);
    assertThat(baselines.oneGroupAtATime().bill()).isEqualByComparingTo("0.0566");
    assertThat(baselines.oneGroupAtATime().duration()).hasSeconds(20);
    assertThat(baselines.asArrived().cachedShare()).isGreaterThan(0.8);
    // Each group goes out at once and none can read, so its best choice is no breakpoint.
    assertThat(baselines.sorted().bill()).isEqualByComparingTo("0.1776");
    assertThat(baselines.sorted().cachedShare()).isZero();
  }

  @Test
  void lanesPayTheLeastBillButWaitForTheirLongest() {
    List<Request> requests = requests(10, 8);
    for (int i = 0; i < 72; i++) {
      requests.add(Samples.ask("d0", "more" + i));
    }
    Baselines baselines = baselines("mode: explicit", "concurrency: 8", requests);

    assertThat(baselines.lanes().bill()).isEqualByComparingTo(baselines.limit().bill());
    assertThat(baselines.limit().duration()).hasSeconds(19);
    assertThat(baselines.lanes().duration().toSeconds()).isBetween(80L, 120L);
  }

  @Test
  void theLimitKeepsToTheRate() {
    Baselines baselines = baselines("mode: explicit", "requests_per_minute: 20", requests(10, 8));

    assertThat(baselines.limit().duration().toMillis()).isEqualTo(180_000);
  }

  @Test
  void noWayOfSendingIsCheaperThanTheLimit() {
    Random random = new Random(7);
    for (int round = 0; round < 40; round++) {
      List<Request> requests = requests(1 + random.nextInt(8), 1 + random.nextInt(8));
      Collections.shuffle(requests, random);
      Baselines baselines =
          baselines(
              "mode: %s, capacity_tokens: %d"
                  .formatted(round % 2 == 0 ? "explicit" : "automatic", 1000 << random.nextInt(4)),
              "concurrency: " + (1 + random.nextInt(16)),
              requests);

      assertThat(
              List.of(
                  baselines.asArrived(),
                  baselines.sorted(),
                  baselines.oneGroupAtATime(),
                  baselines.lanes()))
          .allSatisfy(
              way -> {
                assertThat(way.bill()).isGreaterThanOrEqualTo(baselines.limit().bill());
                assertThat(way.duration()).isGreaterThanOrEqualTo(baselines.limit().duration());
              });
    }
  }

  private static Baselines baselines(String cache, String limits, List<Request> requests) {
    Provider provider = Samples.provider("openai-chat", cache + ", min_tokens: 512", limits);
    return new Baselines(
        provider.withReplicas(provider.replicas().subList(0, 1)), ONE_SECOND, requests);
  }

  private static List<Request> requests(int documents, int questions) {
    List<Request> requests = new ArrayList<>();
    for (int i = 0; i < documents * questions; i++) {
      requests.add(Samples.ask("d" + i % documents, "q" + i / documents));
    }
    return requests;
  }
}
