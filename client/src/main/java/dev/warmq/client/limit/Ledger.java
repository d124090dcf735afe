package dev.warmq.client.limit;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Outcome;
import dev.warmq.client.limit.Permits.Ask;
import dev.warmq.client.limit.Permits.Decision;
import dev.warmq.client.limit.Permits.Settlement;
import dev.warmq.client.limit.Permits.Verdict;
import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lends one provider's slots, rates and budget to every dispatcher of a run, and takes back what a
 * dead one held. It never blocks, and any thread may call it.
 */
public final class Ledger {
  private static final long POLL = Duration.ofMillis(10).toNanos();

  // How long after it was due to ask again a dispatcher keeps its claim to a turn.
  private static final long GRACE = Duration.ofMillis(100).toNanos();

  private record Loan(Ask ask, Rates.Draw draw) {}

  private static final class Holder {
    final int partition;
    final Map<String, Loan> loans = new HashMap<>();
    long wantsSlotUntil = -1;
    long heardAt;

    Holder(int partition, long now) {
      this.partition = partition;
      this.heardAt = now;
    }
  }

  private final int concurrency;
  private final Budget budget;
  private final LongSupplier clock;
  private final Consumer<Attempt> listener;

  // All guarded by this.
  private final Rates rates;
  private final Throttle throttle = new Throttle();
  private final Health health;
  private final Map<Long, Holder> holders = new HashMap<>();
  private final Set<Hash> beingWritten = new HashSet<>();
  private final Set<Hash> written = new HashSet<>();
  private int inFlight;
  private @Nullable Holder nextForTokens;
  private long nextForTokensUntil;
  private @Nullable Stop stop;
  private @Nullable Stop skipped;

  /**
   * Opens a ledger.
   *
   * @param clock monotonic nanoseconds from zero
   * @param listener hears of every settled attempt
   */
  public Ledger(
      Limits limits,
      Budget budget,
      StopThresholds thresholds,
      LongSupplier clock,
      Consumer<Attempt> listener) {
    this.concurrency = limits.concurrency();
    this.budget = budget;
    this.clock = clock;
    this.listener = listener;
    this.rates = new Rates(limits, clock.getAsLong());
    this.health = new Health(thresholds);
  }

  /** Gives a partition of the queue to a dispatcher, unless another still holds it. */
  public synchronized boolean join(long holder, int partition) {
    if (holders.values().stream().noneMatch(other -> other.partition == partition)) {
      holders.put(holder, new Holder(partition, clock.getAsLong()));
    }
    return holders.containsKey(holder);
  }

  /** Ends the lease on a partition whose holder has asked for nothing for this long. */
  public synchronized void dismissIfSilent(int partition, Duration silence) {
    long since = clock.getAsLong() - silence.toNanos();
    Map.copyOf(holders)
        .forEach(
            (id, holder) -> {
              if (holder.partition == partition && holder.heardAt < since) {
                leave(id);
              }
            });
  }

  /** Ends a dispatcher's lease. The calls that it left unsettled count at their worst case. */
  public synchronized void leave(long holder) {
    Holder gone = holders.remove(holder);
    if (gone != null) {
      for (Loan loan : gone.loans.values()) {
        repay(loan, false);
        budget.settle(loan.ask().worstCase(), loan.ask().worstCase());
      }
    }
  }

  /** Whether no dispatcher holds a partition. */
  public synchronized boolean isIdle() {
    return holders.isEmpty();
  }

  /** The view of a dispatcher that has joined. */
  public Permits permits(long holder) {
    return new Permits() {
      @Override
      public Decision acquire(Ask ask) {
        return lend(holder, ask);
      }

      @Override
      public void settle(List<Settlement> settlements) {
        for (Settlement settlement : settlements) {
          takeBack(holder, settlement);
          listener.accept(settlement.attempt());
        }
      }

      @Override
      public void stop(Stop why) {
        Ledger.this.stop(why);
      }
    };
  }

  /** Lets no more calls start. The first reason given is kept. */
  public synchronized void stop(Stop why) {
    stop = stop == null ? why : stop;
  }

  /** Why requests were left pending, if any were. */
  public synchronized @Nullable Stop stopped() {
    return stop == null ? skipped : stop;
  }

  private synchronized Decision lend(long id, Ask ask) {
    Holder holder = holders.get(id);
    if (stop != null || holder == null) {
      return Decision.of(Verdict.STOP);
    }
    long now = clock.getAsLong();
    holder.heardAt = now;
    long pause =
        Math.max(Math.max(throttle.waitNanos(now), health.waitNanos(now)), rates.requestWait(now));
    if (pause > 0) {
      return new Decision(Verdict.PAUSE, pause);
    }
    if (health.isInDoubt() && inFlight > 0) {
      return new Decision(Verdict.PAUSE, POLL);
    }
    if (inFlight >= concurrency || hasMoreThanItsShare(holder, now)) {
      holder.wantsSlotUntil = now + POLL + GRACE;
      return new Decision(Verdict.PAUSE, POLL);
    }
    boolean unproven = !holder.loans.isEmpty() && inFlight >= budget.affords(ask.overrun());
    if (unproven || ask.clusterWrites().stream().anyMatch(beingWritten::contains)) {
      return new Decision(Verdict.WAIT, POLL);
    }
    Rates.Draw draw = rates.draw(ask, now);
    long tokenWait = tokenWait(holder, draw, now);
    if (tokenWait > 0) {
      return new Decision(Verdict.WAIT, tokenWait);
    }
    return switch (budget.reserve(ask.worstCase())) {
      case RESERVED -> grant(holder, new Loan(ask, draw), now);
      case LATER -> new Decision(Verdict.WAIT, POLL);
      case TOO_DEAR -> {
        skipped = budget.stop(ask.worstCase());
        yield Decision.of(Verdict.SKIP);
      }
      case SPENT -> {
        stop(budget.stop(ask.worstCase()));
        yield Decision.of(Verdict.STOP);
      }
    };
  }

  /** A dispatcher may use idle slots, but gives way to one that has fewer and is asking. */
  private boolean hasMoreThanItsShare(Holder holder, long now) {
    int owed = 0;
    for (Holder other : holders.values()) {
      if (now < other.wantsSlotUntil && other.loans.size() < holder.loans.size() - 1) {
        owed++;
      }
    }
    return concurrency - inFlight <= owed;
  }

  /** The first dispatcher to wait goes next, or others' small calls would starve its large one. */
  private long tokenWait(Holder holder, Rates.Draw draw, long now) {
    long wait = rates.tokenWait(draw, now);
    boolean another = nextForTokens != null && nextForTokens != holder && now < nextForTokensUntil;
    if (another) {
      return Math.max(wait, POLL);
    }
    nextForTokens = wait > 0 ? holder : null;
    nextForTokensUntil = now + wait + GRACE;
    return wait;
  }

  private Decision grant(Holder holder, Loan loan, long now) {
    inFlight++;
    holder.wantsSlotUntil = -1;
    holder.loans.put(loan.ask().attemptId(), loan);
    rates.take(loan.draw(), now);
    throttle.sent(now);
    for (Hash prefix : loan.ask().clusterWrites()) {
      if (!written.contains(prefix)) {
        beingWritten.add(prefix);
      }
    }
    if (!health.isDown()) {
      return Decision.of(Verdict.GO);
    }
    health.probed(now);
    return Decision.of(Verdict.PROBE);
  }

  private synchronized void takeBack(long id, Settlement settlement) {
    Attempt attempt = settlement.attempt();
    Holder holder = holders.get(id);
    Loan loan = holder == null ? null : holder.loans.remove(attempt.id());
    if (loan == null) {
      return;
    }
    long now = clock.getAsLong();
    Usage usage = attempt.usage();
    boolean served = usage != null || attempt.outcome() == Outcome.OK;
    repay(loan, served);
    budget.settle(loan.ask().worstCase(), attempt.charged());
    rates.adopt(settlement.quota(), now);
    if (usage != null) {
      rates.correct(loan.draw(), usage, now);
    } else if (attempt.outcome() == Outcome.ERROR) {
      rates.refund(loan.draw(), now);
    }
    if (attempt.outcome() == Outcome.THROTTLED) {
      throttle.throttled(settlement.retryAfter(), now);
    } else if (served) {
      throttle.served(now);
    }
    Stop why = health.observe(attempt, settlement.retryAfter(), inFlight == 0, now);
    if (why != null) {
      stop(why);
    }
  }

  private void repay(Loan loan, boolean served) {
    inFlight--;
    loan.ask().clusterWrites().forEach(beingWritten::remove);
    if (served) {
      written.addAll(loan.ask().clusterWrites());
    }
  }
}
