package dev.warmq.jobs.dryrun;

import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.jobs.advice.Advice;
import dev.warmq.jobs.advice.Advisor;
import dev.warmq.jobs.estimate.Estimate;
import dev.warmq.jobs.estimate.Estimator;
import dev.warmq.jobs.estimate.Experience;
import dev.warmq.jobs.estimate.TierEstimate;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.journal.BudgetPeriod;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.plan.Plan;
import dev.warmq.jobs.plan.PlanStats;
import dev.warmq.jobs.plan.PlannedRow;
import dev.warmq.jobs.plan.TreeStats;
import dev.warmq.jobs.report.Figures;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.run.AnswerSource;
import dev.warmq.jobs.run.Notices;
import dev.warmq.jobs.run.OutputGuard;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunFiles;
import dev.warmq.jobs.run.Workspace;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * What a run would do, if it started now with the same options.
 *
 * @param prompt of the first row that is to be sent
 * @param wholeInput with a sample: the estimate for every request, answered or not
 */
public record DryRun(
    Job job,
    boolean simulated,
    PlanStats stats,
    List<ShownSegment> prompt,
    Experience experience,
    Estimate expected,
    Estimate asArrived,
    Estimate uncached,
    @Nullable Estimate wholeInput,
    List<TierEstimate> tiers,
    Advice advice,
    List<String> notes) {
  /** A gain under this part of the bill is within the estimate's error. */
  private static final double NO_GAIN = 0.01;

  /**
   * @param sample how many requests to plan; null for all
   * @param simulate whether to go by the simulated runs, and not by the real ones
   * @param period the key of the budget's period
   */
  public static DryRun of(
      SparkSession spark,
      Job given,
      Tasks tasks,
      @Nullable Long sample,
      boolean simulate,
      @Nullable String period)
      throws IOException {
    Provider real = given.provider();
    Job called =
        simulate
            ? given.withProvider(real.withIdentity(SimulatedProvider.identityFor(real)))
            : given;
    Journal journal = Workspace.journalOf(spark, Workspace.folder(spark, given.output(), simulate));
    List<Summary> earlier = RunFiles.earlier(journal.folder());
    AnswerSource source = AnswerSource.of(called, journal, earlier, null);
    Job job = source.job();
    Estimator estimator = new Estimator(job, earlier);
    Settlement settlement = source.settlement(false);

    try (Plan plan = Run.plan(job, tasks, journal, settlement, sample)) {
      TreeStats tree = plan.stats().tree();
      Advice advice = Advisor.advise(job, plan, tasks.schema(), estimator);
      List<String> notes = new ArrayList<>();
      Notices.buyingAgain(job, plan.stats(), estimator.forecast(tree), earlier)
          .ifPresent(notes::add);
      Notices.openBatches(journal).ifPresent(notes::add);
      noteFailedRows(plan, notes);
      BigDecimal spent = journal.spent(BudgetPeriod.ofRun(period));
      Notices.budgetTooSmall(job, plan.stats(), estimator.forecast(tree), spent)
          .ifPresent(notes::add);
      OutputGuard.otherOwner(journal, earlier, job.name()).ifPresent(notes::add);
      if (advice.savesUsd() > 0 && plan.wholeInput().settled() > 0) {
        notes.add(
            "After any of these edits, the %s already answered will be bought again."
                .formatted(Figures.count(plan.wholeInput().settled(), "request")));
      }
      return new DryRun(
          job,
          simulate,
          plan.stats(),
          plan.preview().map(first -> ShownSegment.of(first, estimator)).orElse(List.of()),
          estimator.experience(),
          estimator.ordered(tree),
          estimator.asArrived(tree),
          estimator.uncached(tree),
          sample == null ? null : estimator.ordered(plan.wholeInput().tree()),
          estimator.tiers(tree),
          advice,
          notes);
    }
  }

  /** Of tiers that cost the same, the quickest. */
  public Tier cheapestTier() {
    return Collections.min(tiers, Comparator.comparingDouble(TierEstimate::costUsd)).tier();
  }

  public boolean orderingGains() {
    return asArrived.costUsd() > (1 + NO_GAIN) * expected.costUsd();
  }

  long tokens(double bytes) {
    return (long) Math.ceil(bytes / experience.bytesPerToken());
  }

  private static void noteFailedRows(Plan plan, List<String> notes) {
    long failed = plan.wholeInput().failedRows();
    if (failed > 0) {
      String first = plan.rows().map(PlannedRow::error).filter(Objects::nonNull).first();
      notes.add(
          "%s will fail without a call. The first: %s."
              .formatted(Figures.count(failed, "row"), first.replaceFirst("\\.$", "")));
    }
  }
}
