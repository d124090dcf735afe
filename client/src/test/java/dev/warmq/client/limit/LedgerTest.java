package dev.warmq.client.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Origin;
import dev.warmq.client.dialect.Reply.Quota;
import dev.warmq.client.limit.Permits.Ask;
import dev.warmq.client.limit.Permits.Decision;
import dev.warmq.client.limit.Permits.Settlement;
import dev.warmq.client.limit.Permits.Verdict;
import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private static final long SECOND = 1_000_000_000L;
  private static final BigDecimal CENT = new BigDecimal("0.01");

  private long now;
  private Budget budget = new Budget(null, BigDecimal.ZERO);
  private Ledger ledger;

  @Test
  void sharesSlotsBetweenDispatchersThatWantThem() {
    open(new Limits(4, null, null, null, false, false, null));
    for (int id = 0; id < 4; id++) {
      assertThat(ask(1, id, 1)).isEqualTo(Verdict.GO);
    }
    assertThat(ask(2, 10, 1)).isEqualTo(Verdict.PAUSE);

    answered(1, 0, Usage.of(1, 0, 0, 1));

    assertThat(ask(1, 4, 1)).isEqualTo(Verdict.PAUSE);
    assertThat(ask(2, 10, 1)).isEqualTo(Verdict.GO);
  }

  @Test
  void takesBackADeadDispatchersSlotsAndChargesItsCallsAtTheirWorst() {
    open(new Limits(1, null, null, null, false, false, null));
    ask(1, 0, 1);
    assertThat(ledger.join(3, 1)).isFalse();

    ledger.leave(1);

    assertThat(budget.spent()).isEqualByComparingTo("1");
    assertThat(ask(1, 1, 1)).isEqualTo(Verdict.STOP);
    assertThat(ledger.join(3, 1)).isTrue();
    assertThat(ask(3, 2, 1)).isEqualTo(Verdict.GO);
  }

  @Test
  void dismissesAHolderOnlyAfterALongSilence() {
    open(new Limits(1, null, null, null, false, false, null));
    now = 5 * SECOND;
    ask(1, 0, 1);

    now = 15 * SECOND;
    ledger.dismissIfSilent(1, Duration.ofSeconds(10));
    assertThat(ledger.join(3, 1)).isFalse();
    now++;
    ledger.dismissIfSilent(1, Duration.ofSeconds(10));
    assertThat(ledger.join(3, 1)).isTrue();
    assertThat(ledger.join(4, 2)).isFalse();
  }

  @Test
  void letsARequestLargerThanTheBurstGoAndThenRepaysIt() {
    open(new Limits(8, null, 6000L, null, false, false, null));

    assertThat(ask(1, 0, 1000)).isEqualTo(Verdict.GO);

    now = 9 * SECOND;
    assertThat(ask(1, 1, 10)).isEqualTo(Verdict.WAIT);
    now = 10 * SECOND;
    assertThat(ask(1, 1, 10)).isEqualTo(Verdict.GO);
  }

  @Test
  void correctsAnEstimateAsTheProviderCounts() {
    for (boolean countsReads : List.of(false, true)) {
      open(new Limits(8, null, 6000L, null, countsReads, false, null));
      ask(1, 0, 1000);

      answered(1, 0, Usage.of(1000, 990, 0, 1));

      assertThat(ask(1, 1, 10)).isEqualTo(countsReads ? Verdict.WAIT : Verdict.GO);
    }
  }

  @Test
  void reservesTheOutputCapWhereTheProviderDoes() {
    open(new Limits(8, null, 6000L, null, true, true, null));
    ask(1, 0, 1);

    answered(1, 0, Usage.of(1, 0, 0, 1));

    assertThat(ask(1, 1, 1)).isEqualTo(Verdict.WAIT);
  }

  @Test
  void pausesEveryoneForAsLongAsA429Asks() {
    open(new Limits(8, null, null, null, false, false, null));
    ask(1, 0, 1);

    failed(1, 0, Cause.THROTTLED, Duration.ofSeconds(7));

    now = 7 * SECOND - 1;
    assertThat(ledger.permits(2).acquire(call(1, 1))).isEqualTo(new Decision(Verdict.PAUSE, 1));
    now = 7 * SECOND;
    assertThat(ask(2, 1, 1)).isEqualTo(Verdict.GO);
  }

  @Test
  void adoptsALimitThatTheHeadersState() {
    open(new Limits(8, null, null, null, false, false, null));
    ask(1, 0, 1);
    settle(1, 0, ending(Usage.of(1, 0, 0, 1), null), null, new Quota(60, 0, 0));

    assertThat(ask(1, 1, 1)).isEqualTo(Verdict.GO);
    assertThat(ask(1, 2, 1)).isEqualTo(Verdict.PAUSE);
    now = SECOND + SECOND / 100;
    assertThat(ask(1, 2, 1)).isEqualTo(Verdict.GO);
  }

  @Test
  void reservesBeforeSendingAndStopsWhenNothingMoreFits() {
    budget = new Budget(new BigDecimal("100"), new BigDecimal("98.99"));
    open(new Limits(8, null, null, null, false, false, null));

    assertThat(ask(1, 0, 1)).isEqualTo(Verdict.GO);
    assertThat(ask(2, 1, 1)).isEqualTo(Verdict.WAIT);
    answered(1, 0, Usage.of(1, 0, 0, 1));
    assertThat(ask(2, 1, 1)).isEqualTo(Verdict.GO);
    answered(2, 1, Usage.of(1, 0, 0, 1));

    assertThat(ask(1, 2, 1)).isEqualTo(Verdict.STOP);
    assertThat(ledger.stopped().reason()).isEqualTo(Stop.Reason.BUDGET);
  }

  @Test
  void skipsOneRequestTooDearForTheBudgetAndServesTheRest() {
    budget = new Budget(BigDecimal.TEN, BigDecimal.ZERO);
    open(new Limits(8, null, null, null, false, false, null));
    Ask dear = new Ask("dear", 1, 0, 100, new BigDecimal("11"), BigDecimal.ZERO, List.of());

    assertThat(ledger.permits(1).acquire(dear).verdict()).isEqualTo(Verdict.SKIP);
    assertThat(ask(1, 0, 1)).isEqualTo(Verdict.GO);
    assertThat(ledger.stopped().reason()).isEqualTo(Stop.Reason.BUDGET);
  }

  @Test
  void sendsOnlyAsManyFirstCallsAsCouldAllOverrun() {
    budget = new Budget(BigDecimal.TEN, BigDecimal.ZERO);
    open(new Limits(8, null, null, null, false, false, null));

    assertThat(
            Stream.of("0", "1", "2")
                .map(id -> new Ask(id, 1, 0, 100, CENT, new BigDecimal("4"), List.of()))
                .map(ask -> ledger.permits(1).acquire(ask).verdict()))
        .containsExactly(Verdict.GO, Verdict.GO, Verdict.WAIT);
  }

  @Test
  void letsOneDispatcherWriteAPrefixThatSpansThem() {
    open(new Limits(8, null, null, null, false, false, null));
    List<Hash> prefix = List.of(new Hash(1, 1));
    ledger.permits(1).acquire(new Ask("0", 1, 0, 100, CENT, BigDecimal.ZERO, prefix));
    Ask second = new Ask("1", 1, 0, 100, CENT, BigDecimal.ZERO, prefix);

    assertThat(ledger.permits(2).acquire(second).verdict()).isEqualTo(Verdict.WAIT);
    answered(1, 0, Usage.of(1, 0, 0, 1));
    assertThat(ledger.permits(2).acquire(second).verdict()).isEqualTo(Verdict.GO);
  }

  private void open(Limits limits) {
    ledger = new Ledger(limits, budget, StopThresholds.usual(false), () -> now, attempt -> {});
    ledger.join(1, 1);
    ledger.join(2, 2);
  }

  private static Ask call(int id, long tokens) {
    return new Ask(
        Integer.toString(id), tokens, 0, 100, BigDecimal.ONE, BigDecimal.ZERO, List.of());
  }

  private Verdict ask(long holder, int id, long tokens) {
    return ledger.permits(holder).acquire(call(id, tokens)).verdict();
  }

  private void answered(long holder, int id, Usage usage) {
    settle(holder, id, ending(usage, null), null, Quota.UNSTATED);
  }

  private void failed(long holder, int id, Cause cause, Duration retryAfter) {
    Failure failure = new Failure(cause, "", Failure.Standing.PENDING);
    settle(holder, id, ending(null, failure), retryAfter, Quota.UNSTATED);
  }

  private static Attempt.Ending ending(Usage usage, Failure failure) {
    BigDecimal cost = usage == null ? null : CENT;
    return new Attempt.Ending(1, null, null, usage, cost, cost, null, null, failure, false);
  }

  private void settle(long holder, int id, Attempt.Ending ending, Duration wait, Quota quota) {
    Origin origin = new Origin("run", "provider", "model", "1", 100);
    Attempt attempt =
        new Attempt(
            Integer.toString(id), origin, new Hash(0, id), null, Instant.EPOCH, 1, CENT, ending);
    ledger.permits(holder).settle(List.of(new Settlement(attempt, wait, quota)));
  }
}
