package dev.warmq.client.send;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Miss;
import dev.warmq.client.call.Outcome;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.limit.StopThresholds;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Request;
import dev.warmq.client.send.VirtualRun.Sent;
import dev.warmq.client.send.VirtualRun.Terms;
import dev.warmq.client.simulator.Traits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** One behaviour of the scheduler at a time, judged by a provider model's bill and clock. */
class SchedulingTest {
  private static final long SECOND = 1_000_000_000L;
  private static final String CACHE = "ttl: 5m, min_tokens: 1024";
  private static final Terms EXPLICIT = Terms.explicit("concurrency: 24");
  private static final Terms AUTOMATIC = Terms.automatic("concurrency: 24");
  private static final List<Request> DOCUMENTS = Workloads.documents(1, 500, 5, 15, 2000, 6000);
  private static final List<Request> ONE_GROUP = Workloads.documents(1, 1, 3000, 3000, 4000, 4000);

  @Test
  void holdsFollowersUntilTheLeaderHasAnswered() {
    VirtualRun run = run(EXPLICIT, Traits.typical(), Workloads.documents(1, 1, 9, 9, 4000, 4000));

    long leaderEnds = run.attempts.get(0).ending().latencyMs() * 1_000_000;
    assertThat(run.sent.get(1).at()).isBetween(leaderEnds, leaderEnds + 1_000_000);
    assertThat(run.sent).allMatch(sent -> sent.call().marks().equals(List.of(new Mark(1, false))));
    assertThat(misses(run)).isEqualTo(Map.of(Miss.FIRST_USE, 1L));
  }

  @Test
  void fillsEverySlotWithManyGroupsOrWithOne() {
    for (List<Request> requests : List.of(DOCUMENTS, ONE_GROUP, Workloads.tenants(1, 60))) {
      VirtualRun run = run(EXPLICIT, Traits.typical(), requests);

      assertThat(run.billRatio()).isLessThan(1.001);
      assertThat(run.timeRatio()).isLessThan(1.06);
    }
  }

  @Test
  void neitherMarksNorHoldsWhatIsUsedOnceOrUnderTheMinimum() {
    List<Request> small = Workloads.documents(1, 30, 8, 8, 50, 100);
    List<Request> single = Workloads.documents(1, 240, 1, 1, 3000, 4000);
    for (List<Request> requests : List.of(small, single)) {
      VirtualRun run = run(EXPLICIT, Traits.typical(), requests);

      assertThat(run.sent).allMatch(sent -> sent.call().marks().isEmpty());
      assertThat(run.sent.get(23).at()).isZero();
      assertThat(misses(run)).isEqualTo(Map.of(Miss.UNDER_MINIMUM, 240L));
    }
  }

  @Test
  void writesEachOfManyForksOnceWithFourBreakpointsACall() {
    VirtualRun run = run(EXPLICIT, Traits.typical(), Workloads.conversations(1, 60, 20));

    assertThat(run.billRatio()).isLessThan(1.002);
  }

  @Test
  void fillsEverySlotWhereNoEntryIsLongEnoughToShowInUsage() {
    Terms selfHosted = Terms.automatic("concurrency: 64").cache("ttl: 1h, min_tokens: 0");
    VirtualRun run =
        run(selfHosted, Traits.typical().blockTokens(16), Workloads.table(1, 8000, 60, 8, 12));

    assertThat(run.billRatio()).isLessThan(1.002);
    assertThat(run.timeRatio()).isLessThan(1.04);
  }

  @Test
  void writesALongConversationInOneCallWhereTheCacheIsAutomatic() {
    List<Request> turns = Workloads.chains(1, 1, 60, 2000, 20, 40, false);
    VirtualRun run = run(Terms.automatic("concurrency: 64"), Traits.typical(), turns);

    assertThat(run.sent.get(0).call().request().segments()).hasSizeGreaterThan(60);
    assertThat(run.now()).isLessThan(4 * SECOND);
    assertThat(run.billRatio()).isLessThan(1.001);
  }

  @Test
  void staysInsideALifetimeOfAFewCalls() {
    Terms slow = Terms.explicit("concurrency: 64, requests_per_minute: 1");
    VirtualRun run = run(slow, Traits.typical(), Workloads.documents(1, 40, 3, 12, 2000, 6000));

    assertThat(run.billRatio()).isLessThan(1.001);
    assertThat(run.sent).noneMatch(SchedulingTest::isLongLived);
  }

  @Test
  void choosesTheLongLifetimeOnlyWhereItPays() {
    Terms slow = Terms.explicit("requests_per_minute: 1").cache("ttl: 30s, min_tokens: 1024");

    VirtualRun often = run(slow, Traits.typical(), Workloads.documents(1, 5, 6, 6, 4000, 4000));
    VirtualRun twice = run(slow, Traits.typical(), Workloads.documents(1, 5, 2, 2, 4000, 4000));

    assertThat(often.sent).allMatch(SchedulingTest::isLongLived);
    assertThat(misses(often)).isEqualTo(Map.of(Miss.FIRST_USE, 5L));
    assertThat(twice.sent).allMatch(sent -> sent.call().marks().isEmpty());
  }

  @Test
  void keepsAnEntryAliveBehindALeaderThatOutlastsIt() {
    VirtualRun run = new VirtualRun(EXPLICIT, Traits.typical(), DOCUMENTS);
    run.extraNanos = sent -> sent.call().request().hash().low() % 97 == 0 ? 400 * SECOND : 0;

    assertThat(run.run().billRatio()).isLessThan(1.001);
  }

  @Test
  void doesNotWaitOutASlowCallAtTheHeadOfTheOnlyGroup() {
    VirtualRun run = new VirtualRun(EXPLICIT, Traits.typical(), ONE_GROUP);
    run.extraNanos = sent -> sent.at() == 0 ? 140 * SECOND : 0;

    assertThat(run.run().sent.get(100).at()).isLessThan(40 * SECOND);
    assertThat(run.billRatio()).isLessThan(1.001);
  }

  @Test
  void staysInsideAStatedCapacity() {
    VirtualRun run =
        run(AUTOMATIC.cache(CACHE + ", capacity_tokens: 25000"), Traits.typical(), DOCUMENTS);

    assertThat(misses(run)).doesNotContainKey(Miss.UNEXPECTED);
    assertThat(run.timeRatio()).isLessThan(1.8);
  }

  @Test
  void learnsAnUnstatedCapacity() {
    VirtualRun run =
        new VirtualRun(AUTOMATIC, Traits.typical(), DOCUMENTS)
            .butReally(AUTOMATIC.cache(CACHE + ", capacity_tokens: 25000"));
    run.overtakingNanos = SECOND / 20;

    run.run();

    assertThat(run.billRatio()).isLessThan(1.04);
    assertThat(run.timeRatio()).isLessThan(2);
  }

  @Test
  void narrowsAndWidensAsOtherTrafficComesAndGoes() {
    Terms wide = Terms.automatic("concurrency: 64");
    Provider crowded = wide.cache(CACHE + ", capacity_tokens: 25000").provider();
    VirtualRun run =
        new VirtualRun(wide, Traits.typical(), Workloads.documents(1, 3000, 5, 15, 2000, 6000));
    run.truth = now -> now > 60 * SECOND && now < 180 * SECOND ? crowded : run.provider;

    run.run();

    assertThat(run.billRatio()).isLessThan(1.04);
    long lastThousand = run.now() - run.sent.get(run.sent.size() - 1000).at();
    assertThat(lastThousand).as("at full speed it takes 13 s").isLessThan(17 * SECOND);
  }

  @Test
  void learnsACommitLag() {
    for (Terms terms : List.of(EXPLICIT, AUTOMATIC)) {
      VirtualRun run = run(terms, Traits.typical().commitLag(Duration.ofSeconds(3)), DOCUMENTS);

      assertThat(run.billRatio()).isLessThan(1.02);
      assertThat(run.timeRatio()).isLessThan(1.15);
    }
  }

  @Test
  void isNotSlowedByAProviderThatNeverCachesOrNeverSays() {
    assertThat(run(AUTOMATIC, Traits.typical().neverCaching(), DOCUMENTS).timeRatio())
        .isLessThan(1.1);
    assertThat(run(AUTOMATIC, Traits.typical().neverReporting(), DOCUMENTS).timeRatio())
        .isLessThan(1.03);
  }

  @Test
  void stopsPayingForWritesThatAreNeverRead() {
    VirtualRun run = run(EXPLICIT, Traits.typical().neverCaching(), DOCUMENTS);

    assertThat(run.sent.subList(100, run.sent.size()))
        .allMatch(sent -> sent.call().marks().isEmpty());
  }

  @Test
  void isNotSlowedByACacheThatMissesAtRandom() {
    VirtualRun run = new VirtualRun(AUTOMATIC, Traits.typical(), DOCUMENTS);
    run.strays = 0.2;

    assertThat(run.run().timeRatio()).isLessThan(1.35);
  }

  @Test
  void waitsForASecondLeaderWhereTheProviderNeedsOne() {
    VirtualRun run = run(AUTOMATIC.cache(CACHE + ", leaders: 2"), Traits.typical(), DOCUMENTS);

    assertThat(run.billRatio()).isLessThan(1.001);
    assertThat(run.timeRatio()).isLessThan(1.08);
  }

  @Test
  void keepsEachPrefixOnOneReplicaAndSpreadsOneTooHotForIt() {
    VirtualRun many = run(AUTOMATIC.replicas(3), Traits.typical(), DOCUMENTS);
    VirtualRun one = run(AUTOMATIC.replicas(3), Traits.typical(), ONE_GROUP);

    Map<Hash, Set<Integer>> replicasOfGroups =
        many.sent.stream()
            .collect(
                Collectors.groupingBy(
                    sent -> sent.call().request().group(),
                    Collectors.mapping(Sent::replica, Collectors.toSet())));
    assertThat(replicasOfGroups.values()).allMatch(replicas -> replicas.size() == 1);
    assertThat(misses(one)).isEqualTo(Map.of(Miss.FIRST_USE, 3L));
    assertThat(List.of(many.timeRatio(), one.timeRatio())).allMatch(ratio -> ratio < 1.06);
  }

  @Test
  void movesOffADeadReplica() {
    VirtualRun run = new VirtualRun(AUTOMATIC.replicas(3), Traits.typical(), DOCUMENTS);
    run.fault = sent -> sent.replica() == 1 && sent.at() > 20 * SECOND ? Cause.NOT_SENT : null;

    run.run();

    assertThat(run.attempts).filteredOn(a -> a.outcome() == Outcome.OK).hasSameSizeAs(DOCUMENTS);
    assertThat(run.billRatio()).isLessThan(1.01);
    assertThat(run.timeRatio()).isLessThan(1.08);
  }

  @Test
  void opensNoMoreGroupsThanAReplicaCanPrefill() {
    Terms served = Terms.automatic("concurrency: 48").replicas(2).cache("ttl: 1h, min_tokens: 0");
    Traits prefillBound = Traits.typical().blockTokens(16).latency(Duration.ZERO, 5000, 100);
    VirtualRun run =
        new VirtualRun(served, prefillBound, DOCUMENTS)
            .butReally(served.cache(served.cache() + ", capacity_tokens: 50000"));
    run.prefillsInTurn = true;

    run.run();

    long fresh = run.attempts.stream().mapToLong(a -> a.usage().input() - a.usage().cached()).sum();
    assertThat(run.billRatio()).isLessThan(1.01);
    assertThat((double) run.now() / SECOND).isLessThan(1.08 * fresh / 5000 / 2);
  }

  @Test
  void splitsABusyGroupOverRoutingKeysAndWarmsEachOnce() {
    Terms keyed = AUTOMATIC.cache(CACHE + ", routing_keys: true, calls_per_key_minute: 15");
    List<Request> requests = Workloads.documents(1, 20, 40, 40, 4000, 4000);

    VirtualRun run = run(keyed, Traits.typical().spillPerMinute(15), requests);

    Map<String, Long> callsOfKeys =
        run.sent.stream()
            .collect(
                Collectors.groupingBy(sent -> sent.call().routingKey(), Collectors.counting()));
    assertThat(callsOfKeys)
        .hasSize(60)
        .allSatisfy((key, calls) -> assertThat(calls).isLessThan(16));
    assertThat(misses(run)).isEqualTo(Map.of(Miss.FIRST_USE, 60L));
  }

  @Test
  void goesOnWithOtherGroupsWhenOneDocumentBreaksTheProvider() {
    List<Request> requests = Workloads.documents(1, 20, 30, 30, 4000, 4000);
    Hash poisoned = requests.get(0).group();
    VirtualRun run = new VirtualRun(EXPLICIT, Traits.typical(), requests);
    run.fault = sent -> poisoned.equals(sent.call().request().group()) ? Cause.REJECTED : null;

    run.run();

    assertThat(run.ledger.stopped()).isNull();
    assertThat(run.attempts).filteredOn(a -> a.outcome() == Outcome.OK).hasSize(570);
  }

  @Test
  void aDocumentThatCrashesTheServerIsNoOutageOnThatRunOrTheNext() {
    List<Request> requests = Workloads.documents(1, 20, 41, 41, 4000, 4000);
    Hash poisoned = requests.get(0).group();
    VirtualRun run = new VirtualRun(EXPLICIT, Traits.typical(), requests);
    run.thresholds = StopThresholds.usual(true);
    run.fault = sent -> poisoned.equals(sent.call().request().group()) ? Cause.UNAVAILABLE : null;
    run.run();

    assertThat(run.ledger.stopped()).isNull();
    assertThat(run.attempts).filteredOn(a -> a.outcome() == Outcome.OK).hasSize(19 * 41);

    List<Request> failed = requests.subList(0, 41);
    VirtualRun again = new VirtualRun(EXPLICIT, Traits.typical(), failed);
    again.thresholds =
        new StopThresholds(
            StopThresholds.USUAL_OUTAGE,
            0,
            false,
            failed.stream().collect(Collectors.toMap(Request::hash, any -> Cause.UNAVAILABLE)));
    again.fault = run.fault;

    assertThat(again.run().ledger.stopped()).isNull();
  }

  @Test
  void anOutageInTheMiddleOfARunUsesUpNoRow() {
    VirtualRun run = new VirtualRun(EXPLICIT, Traits.typical(), DOCUMENTS);
    run.thresholds = StopThresholds.usual(true);
    run.fault = sent -> sent.at() > 20 * SECOND ? Cause.UNAVAILABLE : null;
    run.run();

    assertThat(run.ledger.stopped().reason()).isEqualTo(Stop.Reason.OUTAGE);
    assertThat(
            run.attempts.stream()
                .map(Attempt::failure)
                .filter(Objects::nonNull)
                .map(Failure::standing)
                .distinct())
        .containsExactly(Failure.Standing.PENDING);
  }

  @Test
  void findsAnUnstatedRateLimitFromIts429s() {
    VirtualRun run =
        new VirtualRun(EXPLICIT, Traits.typical().burst(Duration.ofSeconds(2)), DOCUMENTS)
            .butReally(Terms.explicit("concurrency: 24, requests_per_minute: 600"))
            .run();

    assertThat(run.throttled).isBetween(1, DOCUMENTS.size() / 50);
    assertThat(run.timeRatio()).isLessThan(1.1);
  }

  @Test
  void isNotSlowedForLongByAStray429() {
    for (int nth : List.of(1, 60)) {
      VirtualRun run = new VirtualRun(EXPLICIT, Traits.typical(), DOCUMENTS);
      run.fault =
          sent -> run.sent.size() >= nth && sent == run.sent.get(nth - 1) ? Cause.THROTTLED : null;

      assertThat(run.run().timeRatio()).isLessThan(nth == 1 ? 1.06 : 1.15);
      assertThat(run.attempts).filteredOn(a -> a.outcome() == Outcome.THROTTLED).hasSize(1);
    }
  }

  private static VirtualRun run(Terms terms, Traits traits, List<Request> requests) {
    return new VirtualRun(terms, traits, requests).run();
  }

  private static boolean isLongLived(Sent sent) {
    return sent.call().marks().stream().anyMatch(Mark::longLived);
  }

  private static Map<Miss, Long> misses(VirtualRun run) {
    return run.attempts.stream()
        .map(Attempt::ending)
        .map(Attempt.Ending::miss)
        .filter(Objects::nonNull)
        .collect(Collectors.groupingBy(miss -> miss, Collectors.counting()));
  }
}
