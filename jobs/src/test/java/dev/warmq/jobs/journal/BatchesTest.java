package dev.warmq.jobs.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.batch.BatchContext;
import dev.warmq.client.batch.BatchDispatcher;
import dev.warmq.client.batch.BatchLog;
import dev.warmq.client.batch.BatchPickup;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Origin;
import dev.warmq.client.call.Outcome;
import dev.warmq.client.limit.Budget;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.limit.StopThresholds;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Requests;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import dev.warmq.client.simulator.Fault;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.storage.FaultyFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Batches against the simulator's own count, through the real journal. */
class BatchesTest {
  private static final BatchContext.Waits QUICK =
      new BatchContext.Waits(
          Duration.ofMillis(1), Duration.ofMillis(5), Duration.ofMillis(20), Duration.ofSeconds(5));
  private static final BudgetPeriod PERIOD = BudgetPeriod.ofRun(null);
  private static final Segment SCHEMA =
      Segment.of(
          Region.SCHEMA,
          Role.SCHEMA,
          "{\"type\":\"object\",\"properties\":{\"a\":{\"type\":\"string\"}},\"required\":[\"a\"],\"additionalProperties\":false}");
  private static final String KEY = "a-key-that-only-the-simulator-knows";

  @TempDir private Path root;
  private SimulatedProvider server;
  private Journal journal;
  private RunLock lock;
  private BigDecimal cap;
  private UnaryOperator<BatchLog> wrap = log -> log;
  private CompletableFuture<Stop> stop = new CompletableFuture<>();
  private Consumer<String> notices = notice -> {};

  /** Unwinds past every handler, as a kill would. */
  private static final class Killed extends Error {
    private static final long serialVersionUID = 1L;
  }

  static Stream<Api> apis() {
    return Stream.of(Api.ANTHROPIC, Api.OPENAI_CHAT, Api.OPENAI_RESPONSES, Api.GEMINI);
  }

  @AfterEach
  void close() throws IOException {
    server.close();
    lock.close();
  }

  @ParameterizedTest
  @MethodSource("apis")
  void aKillAtAnyStepBuysNothingTwice(Api api) throws Exception {
    List<Request> requests = documents(1, 3, 10);
    for (int step = 1; step < 40; step++) {
      start(api, "", Traits.instant());
      AtomicInteger left = new AtomicInteger(step);
      wrap =
          log ->
              dying(
                  log,
                  () -> {
                    if (left.decrementAndGet() == 0) {
                      throw new Killed();
                    }
                  });
      try {
        run(requests);
        assertThat(step).as("steps of one batch").isGreaterThan(12);
        return;
      } catch (Killed killed) {
        assertThat(run(requests)).isNull();
      }
      assertThat(assertEachBoughtOnce(requests))
          .as("calls after a kill at step %d", step)
          .hasSize(3);
      close();
    }
    throw new AssertionError("The run never got through");
  }

  @ParameterizedTest
  @MethodSource("apis")
  void resultsThatFallShortOfTheirCountAreFetchedAgainNotBoughtAgain(Api api) throws Exception {
    start(api, "", Traits.instant());
    List<Request> requests = documents(10, 1, 10);
    server.batches().cutNextDownload();

    assertThat(run(requests)).isNull();

    assertThat(assertEachBoughtOnce(requests)).hasSize(10);
  }

  @ParameterizedTest
  @MethodSource("apis")
  void aBatchWhoseReplyWasLostIsFoundAmongOthersOfItsSize(Api api) throws Exception {
    start(api, "limits: {queued_tokens: 100000}", Traits.instant());
    server.batches().hold(true).loseNextReply();
    notices = notice -> stop.complete(new Stop(Stop.Reason.REQUESTED, notice));
    List<Request> requests = documents(1, 3, 10);
    assertThat(run(requests).detail()).contains("not clear whether a batch arrived");
    assertThat(journal.spent(PERIOD)).isGreaterThan(server.books().bill());
    // Other outputs' batches push it off the listing's first page.
    Journal ours = journal;
    RunLock ourLock = lock;
    for (int other = 0; other < 4; other++) {
      open();
      stop = new CompletableFuture<>();
      run(documents(1, 3, 11 + other));
      lock.close();
    }
    journal = ours;
    lock = ourLock;
    stop = new CompletableFuture<>();
    notices = notice -> {};
    CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS)
        .execute(() -> server.batches().hold(false));

    assertThat(run(requests)).isNull();

    assertThat(server.batches().sizes()).containsExactly(3, 3, 3, 3, 3);
    assertThat(attempts())
        .extracting(Attempt::request)
        .containsExactlyInAnyOrderElementsOf(requests.stream().map(Request::hash).toList());
  }

  @ParameterizedTest
  @MethodSource("apis")
  void onlyTheGapsOfAnExpiredBatchGoAgain(Api api) throws Exception {
    start(api, "", Traits.instant());
    server.batches().expireNextAfter(7);
    List<Request> requests = documents(10, 1, 10);

    assertThat(run(requests)).isNull();

    int gaps = api == Api.GEMINI ? 10 : 3;
    assertThat(server.batches().sizes()).containsExactly(10, gaps);
    assertThat(assertEachBoughtOnce(requests)).hasSize(10 + gaps);
  }

  @ParameterizedTest
  @MethodSource("apis")
  void eachLineFailsAlone(Api api) throws Exception {
    start(api, "", Traits.instant());
    server
        .faults()
        .at(Fault.SERVER_ERROR, 1)
        .at(Fault.OVERLOADED, 2)
        .on(Fault.GARBLED, "Document 3 ")
        .tooLongOn("Document 4 ")
        .refuseOn("Document 5 ");
    server.faults().on(Fault.DROPPED, "Document 6 ");
    List<Request> requests = new ArrayList<>(documents(10, 1, 10));
    // The first two calls must be of documents that nothing else is wrong with.
    requests.sort(Comparator.comparing(request -> request.segments().get(1).text()));
    server.atCall(10 + 1, () -> server.faults().clear().on(Fault.GARBLED, "Document 3 "));

    assertThat(run(requests)).isNull();

    Map<Cause, Long> failures =
        attempts().stream()
            .map(Attempt::failure)
            .filter(Objects::nonNull)
            .collect(Collectors.groupingBy(Failure::cause, Collectors.counting()));
    assertThat(failures)
        .isEqualTo(
            Map.of(
                Cause.UNAVAILABLE,
                2L,
                Cause.INVALID,
                4L,
                Cause.TOO_LONG,
                1L,
                Cause.REFUSED,
                1L,
                Cause.LOST,
                1L));
    assertThat(attempts()).filteredOn(attempt -> attempt.outcome() == Outcome.OK).hasSize(7);
    assertThat(server.batches().sizes()).containsExactly(10, 4, 1, 1);
    assertThat(server.batches().kept()).isZero();
  }

  @ParameterizedTest
  @MethodSource("apis")
  void theBudgetHoldsAndARaisedOneResumes(Api api) throws Exception {
    start(api, "", Traits.instant());
    List<Request> requests = documents(40, 1, 4000);
    cap = new BigDecimal("0.02");

    assertThat(run(requests).reason()).isEqualTo(Stop.Reason.BUDGET);
    assertThat(server.books().bill()).isBetween(new BigDecimal("0.005"), cap);

    cap = BigDecimal.TEN;
    assertThat(run(requests)).isNull();
    assertEachBoughtOnce(requests);
  }

  @ParameterizedTest
  @MethodSource("apis")
  void aStatedQuotaSplitsBetweenGroups(Api api) throws Exception {
    start(
        api,
        "limits: {queued_tokens: 3500}\ncache: {mode: none}",
        Traits.typical().latency(Duration.ofMillis(5), 1e9, 1e9));
    server.batches().tokenQuota(3500);
    List<Request> requests = documents(5, 4, 900);

    assertThat(run(requests)).isNull();

    assertThat(server.batches().sizes()).containsExactly(8, 8, 4);
    assertThat(assertEachBoughtOnce(requests)).hasSize(20);
  }

  @ParameterizedTest
  @MethodSource("apis")
  void anUnstatedQuotaIsFoundByHalving(Api api) throws Exception {
    start(api, "", Traits.instant());
    server.batches().tokenQuota(2000);
    List<Request> requests = documents(20, 1, 900);

    assertThat(run(requests)).isNull();

    assertEachBoughtOnce(requests);
  }

  @ParameterizedTest
  @EnumSource(names = {"ANTHROPIC", "OPENAI_CHAT", "OPENAI_RESPONSES"})
  void wavesWriteEachPrefixOnceAndNoneThatIsUsedOnce(Api api) throws Exception {
    start(
        api,
        "cache: {mode: explicit, ttl: 30m}",
        Traits.typical().latency(Duration.ofMillis(60), 1e9, 1e9));
    Segment rules = Segment.of(Region.SYSTEM, Role.SYSTEM, "rule".repeat(1000));
    List<Request> requests =
        Requests.sorted(
            Stream.concat(documents(4, 8, 8000).stream(), documents(5, 1, 8004).stream())
                .map(
                    request ->
                        new Request(
                            request.hash(),
                            null,
                            Stream.concat(
                                    Stream.of(SCHEMA, rules), request.segments().stream().skip(1))
                                .toList()))
                .toList());

    assertThat(run(requests)).isNull();

    assertEachBoughtOnce(requests);
    assertThat(server.batches().sizes()).hasSize(3).startsWith(1);
    Usage billed = server.books().usage();
    assertThat(billed.written()).isBetween(1000 + 4 * 2000L, 1100 + 4 * 2010L);
    assertThat(billed.cached()).isGreaterThanOrEqualTo(36 * 1000 + 4 * 7 * 2000L);
  }

  @Test
  void anAutomaticCacheIsWarmedWhereThatCostsNothing() throws Exception {
    open();
    Provider free =
        ProviderFile.parse(
            "{api: gemini, base_url: 'http://127.0.0.1:1', model: m, tier: batch, cache: {min_tokens: 512}, prices: {input: 2, cache_read: 0.2, output: 10}}");
    server =
        SimulatedProvider.start(free, Traits.typical().latency(Duration.ofMillis(60), 1e9, 1e9));
    List<Request> requests = documents(4, 8, 8000);

    assertThat(run(requests)).isNull();

    assertEachBoughtOnce(requests);
    assertThat(server.batches().sizes()).containsExactly(4, 28);
    assertThat(server.books().cachedShare()).isGreaterThan(0.8);
  }

  @Test
  void writesStopWhereBatchesNeverHit() throws Exception {
    start(Api.ANTHROPIC, "limits: {queued_tokens: 140000}", Traits.instant().neverCaching());
    List<Request> requests = documents(40, 10, 4000);

    run(requests);

    assertThat(assertEachBoughtOnce(requests))
        .filteredOn(attempt -> attempt.usage().written() > 0)
        .hasSize(100);
  }

  @ParameterizedTest
  @MethodSource("apis")
  void aWrongKeyStopsTheRunAndKeepsAnOpenBatch(Api api) throws Exception {
    start(api, "", Traits.instant());
    List<Request> requests = documents(1, 3, 10);
    notices = notice -> server.requireKey("another");

    Stop why = run(requests);

    assertThat(why.reason()).isEqualTo(Stop.Reason.PROVIDER);
    assertThat(why.detail()).contains("journal/batches").doesNotContain(KEY);
    server.requireKey(KEY);
    assertThat(run(requests)).isNull();
    assertEachBoughtOnce(requests);
  }

  private void start(Api api, String more, Traits traits) {
    Provider truth =
        ProviderFile.parse(
            """
            api: %s
            base_url: http://127.0.0.1:1
            model: m
            tier: batch
            prices: {input: 2, cache_read: 0.1, cache_write: 2.5, cache_write_long: 4, output: 10}
            %s
            """
                .formatted(
                    api.key(),
                    more.contains("cache:") ? more : more + "\ncache: {min_tokens: 512}"));
    server = SimulatedProvider.start(truth, traits).requireKey(KEY);
    open();
  }

  private void open() {
    journal =
        TestAttempts.journal(FaultyFolder.at(root.resolve(UUID.randomUUID().toString()), true));
    lock = journal.folder().lock();
  }

  /** The steps of a run. */
  private Stop run(List<Request> requests) throws IOException, InterruptedException {
    journal.compact(lock);
    RunJournal run = journal.begin(lock, PERIOD, Instant.now());
    BatchContext context =
        new BatchContext(
            run.runId(), wrap.apply(new OpenBatches(run)), QUICK, stop, notices, attempt -> {});
    ApiKey key = new ApiKey(KEY);
    Stop left = BatchPickup.collect(journal.openBatches(), server.provider(), key, context);
    if (left != null) {
      return left;
    }
    Set<String> settled =
        journal.isEmpty()
            ? Set.of()
            : Set.copyOf(journal.settled(TestAttempts.SETTLEMENT).map(Hash::toString).collect());
    Origin origin = new Origin(run.runId(), "main", "m", "1", TestAttempts.CAP);
    return new BatchDispatcher(
            server.provider(),
            key,
            origin,
            new Budget(cap, journal.spent(PERIOD)),
            StopThresholds.usual(false),
            0,
            context)
        .run(
            requests.stream()
                .filter(request -> !settled.contains(request.hash().toString()))
                .iterator());
  }

  private List<Attempt> attempts() throws IOException {
    return TestAttempts.stored(journal);
  }

  private List<Attempt> assertEachBoughtOnce(List<Request> requests) throws IOException {
    List<Attempt> attempts = attempts();
    assertThat(server.books().billedCalls())
        .isEqualTo(server.books().distinctPrompts())
        .isEqualTo(requests.size());
    assertThat(attempts).extracting(Attempt::id).doesNotHaveDuplicates();
    assertThat(attempts)
        .filteredOn(attempt -> attempt.outcome() == Outcome.OK)
        .extracting(Attempt::request)
        .containsExactlyInAnyOrderElementsOf(requests.stream().map(Request::hash).toList());
    assertThat(journal.spent(PERIOD)).isEqualByComparingTo(server.books().bill());
    assertThat(journal.openBatches()).isEmpty();
    assertThat(server.batches().kept()).isZero();
    return attempts;
  }

  private static List<Request> documents(int count, int questions, int bytes) {
    List<Request> requests = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Segment document =
          Segment.of(Region.CONTEXT, Role.USER, "Document " + i + " " + "x".repeat(bytes));
      for (int question = 0; question < questions; question++) {
        Segment task = Segment.of(Region.TASK, Role.USER, "Question " + question);
        requests.add(
            new Request(
                document.digest().then(task.digest()), null, List.of(SCHEMA, document, task)));
      }
    }
    return Requests.sorted(requests);
  }

  /** Runs the step before and after each call of the log, and of the endings that it gives. */
  private static BatchLog dying(BatchLog log, Runnable step) {
    return around(BatchLog.class, log, step);
  }

  private static <T> T around(Class<T> type, T real, Runnable step) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              step.run();
              Object result = method.invoke(real, arguments);
              step.run();
              return result instanceof BatchLog.Endings endings
                  ? around(BatchLog.Endings.class, endings, step)
                  : result;
            }));
  }
}
