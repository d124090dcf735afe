package dev.warmq.client.limit;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * A hard cap on spending. Each call reserves its worst case before it is sent, so calls in flight
 * cannot overshoot. Several ledgers may share one budget, from any thread.
 */
public final class Budget {
  /** Whether a reservation was made, and if not, why. */
  public enum Fit {
    RESERVED,
    /** It may fit once the calls in flight have cost less than their worst case. */
    LATER,
    /** It cannot fit, though much of the budget is left for smaller calls. */
    TOO_DEAR,
    SPENT
  }

  private final @Nullable BigDecimal cap;
  private BigDecimal spent; // guarded by this
  private BigDecimal reserved = BigDecimal.ZERO; // guarded by this

  /** A null cap is no limit. {@code spent} is what earlier runs used of it. All amounts are USD. */
  public Budget(@Nullable BigDecimal cap, BigDecimal spent) {
    this.cap = cap;
    this.spent = spent;
  }

  public synchronized BigDecimal spent() {
    return spent;
  }

  /** What could be reserved now; null without a cap. */
  public synchronized @Nullable BigDecimal free() {
    return cap == null ? null : cap.subtract(spent).subtract(reserved);
  }

  /** How many calls could each cost this much more than is reserved for them. */
  public long affords(BigDecimal overrun) {
    BigDecimal free = overrun.signum() == 0 ? null : free();
    return free == null ? Long.MAX_VALUE : (long) (free.doubleValue() / overrun.doubleValue());
  }

  public synchronized Fit reserve(BigDecimal worstCase) {
    if (cap != null) {
      BigDecimal left = cap.subtract(spent);
      if (worstCase.compareTo(left) > 0 && left.compareTo(cap.movePointLeft(1)) > 0) {
        return Fit.TOO_DEAR;
      }
      if (worstCase.add(reserved).compareTo(left) > 0) {
        return reserved.signum() > 0 ? Fit.LATER : Fit.SPENT;
      }
    }
    reserved = reserved.add(worstCase);
    return Fit.RESERVED;
  }

  public synchronized void settle(BigDecimal worstCase, BigDecimal charged) {
    reserved = reserved.subtract(worstCase);
    spent = spent.add(charged);
  }

  public synchronized Stop stop(BigDecimal worstCase) {
    return new Stop(
        Stop.Reason.BUDGET,
        "$%s of the $%s budget is used, and the next call could cost up to $%s"
            .formatted(rounded(spent), cap == null ? "" : cap.toPlainString(), rounded(worstCase)));
  }

  private static String rounded(BigDecimal usd) {
    return usd.setScale(4, RoundingMode.HALF_UP).toPlainString();
  }
}
