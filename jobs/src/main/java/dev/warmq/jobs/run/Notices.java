package dev.warmq.jobs.run;

import dev.warmq.client.batch.OpenBatch;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.send.CostBound;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.lock.JobFingerprint;
import dev.warmq.jobs.plan.PlanStats;
import dev.warmq.jobs.plan.SizeHistogram;
import dev.warmq.jobs.report.Figures;
import dev.warmq.jobs.report.Forecast;
import dev.warmq.jobs.report.Summary;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** What a run says beside its figures. */
public final class Notices {
  private Notices() {}

  public static String start(PlanStats stats, Forecast forecast) {
    return "Sending %s for %s, at an estimated %s."
        .formatted(
            Figures.count(stats.toSend(), "request"),
            Figures.count(stats.rows(), "row"),
            Figures.usd(forecast.costUsd()));
  }

  /** Warns when a change to the job, not to its rows, makes stored answers useless. */
  public static Optional<String> buyingAgain(
      Job job, PlanStats stats, Forecast forecast, List<Summary> earlier) {
    if (earlier.isEmpty()) {
      return Optional.empty();
    }
    Summary last = earlier.get(earlier.size() - 1);
    List<String> changes = JobFingerprint.changes(last.regionHashes(), JobFingerprint.of(job));
    long again = Math.min(Math.min(stats.toSend(), stats.staleSettled()), last.rows().ok());
    if (changes.isEmpty() || again == 0) {
      return Optional.empty();
    }
    return Optional.of(
        "%s changed since the last run, so up to %s will be bought again, for about %s."
            .formatted(
                String.join(" and ", changes),
                Figures.count(again, "answered row"),
                Figures.usd(forecast.costUsd().doubleValue() * again / stats.toSend())));
  }

  /** Says so if what is left of the budget will not buy all that is to be sent. */
  public static Optional<String> budgetTooSmall(
      Job job, PlanStats stats, Forecast forecast, BigDecimal spent) {
    BigDecimal budget = job.budgetUsd();
    if (budget == null || stats.toSend() == 0) {
      return Optional.empty();
    }
    BigDecimal left = budget.subtract(spent).max(BigDecimal.ZERO);
    CostBound bound = new CostBound(job.provider(), job.prompt().maxOutputTokens());
    long usualBytes = stats.tree().bytes() / stats.toSend();
    long mostBytes = stats.regions().values().stream().mapToLong(SizeHistogram::max).sum();
    // The last call must fit at its worst, beside what the others cost.
    double others = forecast.costUsd().doubleValue() * (stats.toSend() - 1) / stats.toSend();
    double needed =
        Math.max(
            others + bound.ofProse(usualBytes).doubleValue(),
            bound.ofProse(Math.min(mostBytes, stats.tree().bytes())).doubleValue());
    if (needed <= left.doubleValue()) {
      return Optional.empty();
    }
    return Optional.of(
        ("budget_usd %s is too small: the bill is about %s, and with each call reserved at its"
                + " worst, a run needs about %s. It would leave rows pending.")
            .formatted(
                spent.signum() == 0
                    ? "of " + Figures.usd(budget)
                    : "has " + Figures.usd(left) + " left, which",
                Figures.usd(forecast.costUsd()),
                Figures.usd(needed)));
  }

  /** Says what is bought but not collected, which is in no bill yet and in no plan any more. */
  public static Optional<String> openBatches(Journal journal) throws IOException {
    List<OpenBatch> open = journal.openBatches().stream().filter(OpenBatch::isOutstanding).toList();
    if (open.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "Open batches hold %s, for at most %s. The next run collects them, and plans count them as answered."
            .formatted(
                Figures.count(open.stream().mapToLong(OpenBatch::items).sum(), "request"),
                Figures.usd(
                    open.stream()
                        .map(OpenBatch::worstCase)
                        .reduce(BigDecimal.ZERO, BigDecimal::add))));
  }

  /** Says why a run stopped, and what to do about it. */
  public static String stopped(Stop stop) {
    return switch (stop.reason()) {
      case BUDGET ->
          "Budget: %s. Raise budget_usd, or pass a new --period, to go on."
              .formatted(stop.detail());
      case PROVIDER -> "Provider: %s".formatted(stop.detail());
      case OUTAGE -> "Outage: %s".formatted(stop.detail());
      case STORAGE -> "Storage: %s".formatted(stop.detail());
      case ABORTED -> "Spark gave up on the calls: %s".formatted(stop.detail());
      case REQUESTED -> stop.detail();
    };
  }
}
