package dev.warmq.jobs.report;

import dev.warmq.client.provider.Usage;
import java.io.Serializable;
import java.math.BigDecimal;

/** Sums over calls that came back with usage. */
record Spend(long calls, long input, long cached, BigDecimal cost, BigDecimal uncachedCost)
    implements Serializable {
  static final Spend NONE = new Spend(0, 0, 0, BigDecimal.ZERO, BigDecimal.ZERO);

  static Spend of(Usage usage, BigDecimal cost, BigDecimal uncachedCost) {
    return new Spend(1, usage.input(), usage.cached(), cost, uncachedCost);
  }

  Spend plus(Spend other) {
    return new Spend(
        calls + other.calls,
        input + other.input,
        cached + other.cached,
        cost.add(other.cost),
        uncachedCost.add(other.uncachedCost));
  }

  double cachedShare() {
    return Figures.ratio(cached, input);
  }
}
