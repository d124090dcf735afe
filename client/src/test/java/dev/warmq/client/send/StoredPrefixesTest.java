package dev.warmq.client.send;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warmq.client.call.Outcome;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Request;
import dev.warmq.client.simulator.Baselines;
import dev.warmq.client.simulator.Fault;
import dev.warmq.client.simulator.SimulatedProvider;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StoredPrefixesTest {
  private static SimulatedProvider start(String ttl, String storage, String more) {
    return WholeJobTest.start(
        Api.GEMINI,
        "cache: {mode: explicit, min_tokens: 1024, ttl: %s}\nprices: {input: 2, cache_read: 0.2, cache_storage: %s, output: 10}\n%s"
            .formatted(ttl, storage, more));
  }

  @Test
  void aWholeJobComesWithinTwoPercentOfTheLimit() throws IOException {
    int[] questions = new Random(7).ints(60, 1, 16).toArray();
    List<Request> job = LoopbackRun.documents(300, 4000, questions);
    try (SimulatedProvider server = start("3m", "1", "")) {
      LoopbackRun run = LoopbackRun.of(server.provider(), job, null);

      assertThat(run.answered()).isEqualTo(job.size()).isEqualTo(server.books().billedCalls());
      assertThat(server.cachedContents().created())
          .isEqualTo(IntStream.of(questions).filter(count -> count > 1).count());
      assertThat(server.cachedContents().kept()).isZero();
      assertThat(run.cost()).isCloseTo(server.books().bill(), withinPercentage(0.1));
      // At the limit storage is free, so a first call pays for the creation and a read.
      Provider terms = server.provider();
      Prices list = terms.prices();
      BigDecimal first = list.input().add(list.cacheRead());
      Prices ideal = new Prices(list.input(), list.cacheRead(), first, first, list.output());
      BigDecimal limit =
          new Baselines(terms.cache(), terms.limits(), ideal, 1, WholeJobTest.traits(), job)
              .limit()
              .bill();
      assertThat(server.books().bill().doubleValue() / limit.doubleValue()).isBetween(0.999, 1.02);
    }
  }

  @Test
  void noEntryIsCreatedThatCostsMoreThanItSaves() throws IOException {
    // Three minutes at this price cost three times the input, so an entry pays from five calls.
    try (SimulatedProvider server = start("3m", "120", "")) {
      LoopbackRun.of(server.provider(), LoopbackRun.documents(10, 4000, 2, 4, 5, 9), null);
      assertThat(server.cachedContents().created()).isEqualTo(2);
    }
    // A short document's entry would hold the long instruction over again.
    try (SimulatedProvider server = start("3m", "1", "")) {
      LoopbackRun.of(server.provider(), LoopbackRun.documents(9000, 500, 4, 4, 4), null);
      assertThat(server.cachedContents().created()).isEqualTo(1);
    }
  }

  @Test
  void anEntryIsRenewedWhileItHasReadersAndItsStorageIsCosted() throws IOException {
    try (SimulatedProvider server = start("2s", "36000", "limits: {concurrency: 1}")) {
      server.faults().share(Fault.SLOW, 1).slowBy(Duration.ofMillis(100));

      LoopbackRun run =
          LoopbackRun.of(server.provider(), LoopbackRun.documents(10, 4000, 24), null);

      assertThat(server.cachedContents().created()).isEqualTo(1);
      // Each second stored costs $0.04, and all else comes to less than that.
      assertThat(run.cost())
          .isGreaterThan(new BigDecimal("0.12"))
          .isCloseTo(server.books().bill(), withinPercentage(10));
    }
  }

  @Test
  void entriesGoWithTheirLastReaderAndALostOneIsCreatedAgain() throws IOException {
    try (SimulatedProvider server = start("3m", "1", "limits: {concurrency: 1}")) {
      AtomicInteger mostKept = new AtomicInteger();
      server.onCall(
          (prompt, number) -> mostKept.accumulateAndGet(server.cachedContents().kept(), Math::max));
      server.atCall(2, server.cachedContents()::loseAll);
      int[] questions = IntStream.generate(() -> 5).limit(10).toArray();

      LoopbackRun run =
          LoopbackRun.of(server.provider(), LoopbackRun.documents(10, 4000, questions), null);

      assertThat(run.ended()).hasSize(50).allMatch(attempt -> attempt.outcome() == Outcome.OK);
      assertThat(server.cachedContents().created()).isBetween(11L, 12L);
      assertThat(mostKept.get()).isLessThan(5);
      assertThat(run.cost()).isCloseTo(server.books().bill(), withinPercentage(0.1));
    }
  }

  @Test
  void aCreationIsCostedWhenItsCallFailsAndAStopDeletesTheEntries() throws IOException {
    try (SimulatedProvider server = start("3m", "1", "")) {
      server.faults().at(Fault.SERVER_ERROR, 1);
      BigDecimal cap = new BigDecimal("0.1");

      LoopbackRun run =
          LoopbackRun.of(server.provider(), LoopbackRun.documents(10, 4000, 100, 100), cap);

      assertThat(run.stop().reason()).isEqualTo(Stop.Reason.BUDGET);
      assertThat(server.cachedContents().kept()).isZero();
      assertThat(server.books().bill())
          .isLessThan(cap)
          .isCloseTo(run.cost(), withinPercentage(0.1));
    }
  }

  @Test
  void aPrefixThatTheProviderFindsTooShortIsSentWhole() throws IOException {
    try (SimulatedProvider server = start("3m", "1", "")) {
      LoopbackRun run = LoopbackRun.of(server.provider(), LoopbackRun.documents(10, 1000, 6), null);

      assertThat(run.ended()).hasSize(6).allMatch(attempt -> attempt.outcome() == Outcome.OK);
      assertThat(server.books().rejections()).isEqualTo(Map.of(400, 1L));
    }
  }
}
