package dev.warmq.client.send;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.dialect.Dialect;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.send.VirtualRun.Terms;
import dev.warmq.client.simulator.Traits;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random trees, latencies, limits and failures, in virtual time. */
class SchedulingPropertyTest {
  private static final long SEEDS = Long.getLong("seeds", 40);

  static LongStream seeds() {
    return LongStream.rangeClosed(1, SEEDS);
  }

  static LongStream fewerSeeds() {
    return seeds().limit(SEEDS / 2);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void paysTheLimitWhereItCanBeReached(long seed) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    List<Request> requests = Workloads.tree(seed, random.nextInt(200, 1200));
    Terms terms =
        new Terms(
            random.nextBoolean(), 1, limits(random), "ttl: 5m, min_tokens: " + minimum(random));
    VirtualRun run = new VirtualRun(terms, traits(random), requests);
    double failing = random.nextBoolean() ? 0 : 0.15 * random.nextDouble();
    run.fault = call -> random.nextDouble() < failing ? Cause.UNAVAILABLE : null;

    run.run();

    assertEachEndedOnce(run, requests);
    // Tokens are estimated until the reply comes, so a tight token limit can be touched once.
    assertThat(run.throttled).as("429s at %s", terms).isLessThanOrEqualTo(1);
    assertThat(run.billRatio()).as("bill over limit at %s", terms).isLessThanOrEqualTo(1.02);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void endsEveryRequestOnceWhateverTheProviderDoes(long seed) {
    Random random = new Random(seed * 0xC2B2AE3D27D4EB4FL);
    List<Request> requests =
        random.nextInt(4) == 0
            ? Workloads.conversations(seed, 8, 25)
            : Workloads.tree(seed, random.nextInt(1, 800));
    String cache =
        "ttl: %ds, min_tokens: %d".formatted(random.nextInt(1, 60), minimum(random))
            + (random.nextInt(4) == 0 ? ", calls_per_prefix: " + random.nextInt(1, 4) : "")
            + (random.nextInt(4) == 0 ? ", leaders: 2" : "");
    Terms terms = new Terms(random.nextBoolean(), random.nextInt(1, 5), limits(random), cache);
    if (!terms.explicit() && random.nextBoolean()) {
      terms = terms.cache(cache + ", routing_keys: true, calls_per_key_minute: 15");
    }
    Traits traits = traits(random).commitLag(Duration.ofMillis(random.nextInt(3) * 2000L));
    VirtualRun run =
        new VirtualRun(terms, random.nextInt(8) == 0 ? traits.neverCaching() : traits, requests)
            .butReally(
                terms.cache(terms.cache() + ", capacity_tokens: " + (2000 << random.nextInt(10))));
    Cause[] causes = {
      Cause.UNAVAILABLE, Cause.LOST, Cause.NOT_SENT, Cause.THROTTLED, Cause.TOO_LONG, Cause.INVALID
    };
    double failing = 0.3 * random.nextDouble();
    run.fault =
        call -> random.nextDouble() < failing ? causes[random.nextInt(causes.length)] : null;
    run.extraNanos = call -> random.nextInt(50) == 0 ? random.nextLong(100_000_000_000L) : 0;

    run.run();

    assertEachEndedOnce(run, requests);
  }

  @ParameterizedTest
  @MethodSource("fewerSeeds")
  void keepsThePaceOnBushyTablesAndLongChains(long seed) {
    Random random = new Random(seed * 0x165667B19E3779F9L);
    int system = 4 << random.nextInt(10);
    int longest = 6 << random.nextInt(7);
    List<Request> requests =
        random.nextBoolean()
            ? Workloads.table(seed, 2500, system, random.nextInt(4, 16), longest)
            : Workloads.chains(seed, 40, 60, system, 2, longest, random.nextBoolean());
    String limits =
        "concurrency: "
            + (8 << random.nextInt(3))
            + (random.nextInt(4) == 0 ? ", requests_per_minute: " + (64 << random.nextInt(6)) : "");
    int minimum = random.nextInt(3) == 0 ? minimum(random) : 0;
    Terms terms = new Terms(random.nextBoolean(), 1, limits, "ttl: 5m, min_tokens: " + minimum);
    Traits traits = traits(random).blockTokens(16 << random.nextInt(4));
    VirtualRun run = new VirtualRun(terms, traits, requests).run();

    assertEachEndedOnce(run, requests);
    assertThat(run.billRatio()).as("bill over limit at %s", terms).isLessThanOrEqualTo(1.02);
    assertThat(run.timeRatio()).as("time over limit at %s", terms).isLessThanOrEqualTo(1.15);
  }

  private static void assertEachEndedOnce(VirtualRun run, List<Request> requests) {
    assertThat(run.ledger.stopped()).isNull();
    List<Hash> ended =
        run.attempts.stream().filter(SchedulingPropertyTest::isLast).map(Attempt::request).toList();
    assertThat(ended.stream().sorted().toList())
        .isEqualTo(requests.stream().map(Request::hash).sorted().toList());
    assertThat(run.attempts).hasSameSizeAs(run.sent);
    assertThat(run.peakInFlight).isLessThanOrEqualTo(run.provider.limits().concurrency());
    assertThat(run.peakInGroup).isLessThanOrEqualTo(run.provider.cache().callsPerPrefix());
    assertThat(run.sent).allMatch(sent -> sent.call().marks().size() <= Dialect.MAX_MARKS);
  }

  private static boolean isLast(Attempt attempt) {
    Failure failure = attempt.failure();
    return failure == null || failure.standing() != Failure.Standing.PENDING;
  }

  private static String limits(Random random) {
    return "concurrency: "
        + (1 << random.nextInt(8))
        + (random.nextInt(3) == 0 ? ", requests_per_minute: " + (1 << random.nextInt(12)) : "")
        + (random.nextInt(3) == 0
            ? ", input_tokens_per_minute: " + (10_000 << random.nextInt(9))
            : "")
        + (random.nextInt(5) == 0
            ? ", output_tokens_per_minute: " + (500 << random.nextInt(9))
            : "");
  }

  private static int minimum(Random random) {
    return 512 << random.nextInt(3);
  }

  private static Traits traits(Random random) {
    return Traits.typical()
        .bytesPerToken(random.nextDouble(2.5, 5))
        .burst(Duration.ofSeconds(2))
        .latency(
            Duration.ofMillis(random.nextInt(50, 3000)),
            random.nextDouble(2_000, 100_000),
            random.nextDouble(2, 200))
        .jitter(random.nextDouble(0.8), random.nextLong());
  }
}
