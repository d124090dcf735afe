package dev.warmq.jobs.compare;

import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.jobs.compare.Answers.Grade;
import dev.warmq.jobs.plan.PlanStats;
import dev.warmq.jobs.plan.SizeHistogram;
import dev.warmq.jobs.report.Figures;
import dev.warmq.jobs.report.RunTotals;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.run.Notices;
import dev.warmq.jobs.run.Standing;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out a provider's figures. */
final class Entries {
  private static final MathContext DERIVED = new MathContext(10);

  private Entries() {}

  /** {@code labels} names all providers, in the order in which the score counts them. */
  static Entry of(
      Lane lane,
      Score score,
      List<String> labels,
      @Nullable Stop stop,
      @Nullable BigDecimal simulatorBill)
      throws IOException {
    Provider provider = lane.contender().provider();
    RunTotals all = lane.totals();
    RunTotals fresh = lane.newTotals();
    Entry.Rows rows = score.rows();
    Stop cutShort = standing(rows).cutShortBy(stop, lane.monitor());
    Summary.Latency latency = all.latency();
    Map<String, Double> agreementWith = new LinkedHashMap<>();
    long shared = 0;
    long agreed = 0;
    for (int other = 0; other < labels.size(); other++) {
      long both = score.bothAnswered(other);
      if (both > 0 && !labels.get(other).equals(lane.contender().label())) {
        agreementWith.put(labels.get(other), Figures.ratio(score.agreed(other), both));
        shared += both;
        agreed += score.agreed(other);
      }
    }
    long graded = score.graded(Grade.RIGHT) + score.graded(Grade.WRONG);
    return new Entry(
        lane.contender().label(),
        provider.name(),
        provider.model(),
        provider.tier().key(),
        simulatorBill != null,
        lane.runId(),
        all.cost(),
        fresh.cost(),
        simulatorBill,
        all.uncachedCost(),
        rows.ok() == 0
            ? null
            : all.cost().movePointRight(3).divide(BigDecimal.valueOf(rows.ok()), DERIVED),
        rows.ok() == 0 ? null : projected(all, score, lane.wholeInput(), provider.prices()),
        all.cachedShare(),
        all.calls(),
        fresh.calls(),
        all.unknown(),
        all.tokens(),
        latency.calls() == 0
            ? null
            : new Entry.Latency(latency.p50Ms(), latency.p95Ms(), latency.p99Ms()),
        lane.wholeInput().rows(),
        rows,
        score.failures(),
        shared == 0 ? null : Figures.ratio(agreed, shared),
        agreementWith,
        graded == 0 || score.graded(Grade.UNCLEAR) > 0
            ? null
            : Figures.ratio(score.graded(Grade.RIGHT), graded),
        graded,
        score.graded(Grade.UNCLEAR),
        cutShort == null ? null : Notices.stopped(cutShort),
        lane.monitor().alerts());
  }

  static Standing standing(Entry.Rows rows) {
    return new Standing(rows.total(), rows.failed(), rows.pending());
  }

  /**
   * A sample's documents may be longer or shorter than the rest. So what prompts cost grows with
   * their bytes, and what answers cost with their number.
   */
  private static BigDecimal projected(
      RunTotals totals, Score score, PlanStats whole, Prices prices) {
    if (score.finishedRequests() == whole.distinct()) {
      return totals.cost();
    }
    Summary.Tokens tokens = totals.tokens();
    Usage used = Usage.of(tokens.input(), tokens.cached(), tokens.written(), tokens.output());
    double forAnswers =
        Figures.ratio(
            prices.cost(Usage.of(0, 0, 0, tokens.output())).doubleValue(),
            prices.cost(used).doubleValue());
    long wholeBytes = whole.regions().values().stream().mapToLong(SizeHistogram::total).sum();
    double factor =
        forAnswers * Figures.ratio(whole.distinct(), score.finishedRequests())
            + (1 - forAnswers) * Figures.ratio(wholeBytes, score.finishedBytes());
    return totals.cost().multiply(BigDecimal.valueOf(factor), DERIVED);
  }
}
