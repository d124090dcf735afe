package dev.warmq.jobs.compare;

import dev.warmq.client.limit.Budget;
import dev.warmq.client.limit.Stop;
import dev.warmq.jobs.run.Controls;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Buys from all providers at once, under one budget.
 *
 * <p>A common purse would go to whoever is quickest, or gets a task slot first. So each provider
 * first spends a share in proportion to its forecast, which takes them all about equally far down
 * the same queue. Those that their share stopped then go on with whatever is left in common.
 */
final class SideBySide {
  private static final int SHARE_DECIMALS = 12;
  private static final Stop SHARE_USED =
      new Stop(Stop.Reason.BUDGET, "its share is used; comparing again gives it any that is left");

  /** One provider's purchase. */
  interface Buyer {
    BigDecimal expectedCost();

    /** Whether buying a second time goes on where the first stopped, rather than starting over. */
    boolean canGoOn();

    /** Returns why requests were left pending, or null if none were. */
    @Nullable Stop buy(Budget budget) throws InterruptedException;
  }

  private final Controls controls;
  private final Map<Buyer, Stop> stops = new ConcurrentHashMap<>();
  private boolean interrupted;

  private SideBySide(Controls controls) {
    this.controls = controls;
  }

  /** Returns why each buyer that stopped early did so. A null cap is no limit. */
  static Map<Buyer, Stop> buy(
      List<? extends Buyer> buyers, @Nullable BigDecimal cap, BigDecimal spent, Controls controls)
      throws InterruptedException {
    SideBySide all = new SideBySide(controls);
    Map<Buyer, Budget> shares = shares(buyers, cap == null ? null : cap.subtract(spent));
    all.round(shares);
    Budget rest =
        new Budget(cap, shares.values().stream().map(Budget::spent).reduce(spent, BigDecimal::add));
    Map<Buyer, Budget> wanting = new IdentityHashMap<>();
    all.stops.forEach(
        (buyer, stop) -> {
          if (stop.reason() == Stop.Reason.BUDGET && buyer.canGoOn()) {
            wanting.put(buyer, rest);
          } else if (stop.reason() == Stop.Reason.BUDGET) {
            all.stops.put(buyer, SHARE_USED);
          }
        });
    all.round(wanting);
    if (all.interrupted) {
      throw new InterruptedException("The comparison was interrupted; its answers are kept");
    }
    return all.stops;
  }

  private static Map<Buyer, Budget> shares(
      List<? extends Buyer> buyers, @Nullable BigDecimal left) {
    BigDecimal expected =
        buyers.stream().map(Buyer::expectedCost).reduce(BigDecimal.ZERO, BigDecimal::add);
    Map<Buyer, Budget> shares = new IdentityHashMap<>();
    for (Buyer buyer : buyers) {
      BigDecimal part =
          expected.signum() == 0
              ? BigDecimal.ZERO
              : buyer.expectedCost().divide(expected, SHARE_DECIMALS, RoundingMode.DOWN);
      BigDecimal cap = left == null ? null : left.max(BigDecimal.ZERO).multiply(part);
      shares.put(buyer, new Budget(cap, BigDecimal.ZERO));
    }
    return shares;
  }

  /** Returns once no call is in flight, even if this thread is interrupted. */
  private void round(Map<Buyer, Budget> budgets) {
    List<Thread> threads =
        budgets.entrySet().stream()
            .map(each -> new Thread(() -> spend(each.getKey(), each.getValue()), "warmq-compare"))
            .toList();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
          controls.stop(new Stop(Stop.Reason.REQUESTED, "Interrupted."));
        }
      }
    }
  }

  private void spend(Buyer buyer, Budget budget) {
    try {
      Stop stop = buyer.buy(budget);
      stops.compute(buyer, (same, before) -> stop);
    } catch (Exception e) {
      // Spark throws checked exceptions that it does not declare.
      String problem = e.toString().lines().findFirst().orElse("");
      stops.put(buyer, new Stop(Stop.Reason.ABORTED, problem));
    }
  }
}
