package dev.warmq.jobs.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.limit.Budget;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.estimate.Estimator;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.MetricsTargets;
import dev.warmq.jobs.journal.AttemptBytes;
import dev.warmq.jobs.journal.BudgetPeriod;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.RunJournal;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.output.ResultRow;
import dev.warmq.jobs.output.Results;
import dev.warmq.jobs.output.RowLayout;
import dev.warmq.jobs.plan.Plan;
import dev.warmq.jobs.plan.PlanStats;
import dev.warmq.jobs.plan.PlannedRow;
import dev.warmq.jobs.plan.Sample;
import dev.warmq.jobs.plan.SemiJoin;
import dev.warmq.jobs.report.Forecast;
import dev.warmq.jobs.report.Monitor;
import dev.warmq.jobs.report.RunFacts;
import dev.warmq.jobs.report.RunTotals;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.run.AnswerSource;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Notices;
import dev.warmq.jobs.run.Purchase;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunFiles;
import dev.warmq.jobs.run.RunOptions;
import dev.warmq.jobs.run.Workspace;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * One provider's way through a comparison. To the journal it is a run of its own, so its logs and
 * its retried tasks never meet another provider's.
 */
final class Lane implements SideBySide.Buyer, AutoCloseable {
  private final Contender contender;
  private final Workspace workspace;
  private final Controls controls;
  private final AnswerSource source;
  private final Settlement settlement;
  private final Plan plan;
  private final Forecast forecast;
  private final Purchase purchase;
  private @Nullable Started started;

  private record Started(RunJournal journal, Monitor monitor) {}

  /** Does all that can fail before the first call. */
  Lane(
      Contender contender,
      ApiKey key,
      Tasks tasks,
      RunOptions options,
      Workspace workspace,
      Controls controls)
      throws IOException {
    this.contender = contender;
    this.workspace = workspace;
    this.controls = controls;
    Journal journal = workspace.journal();
    List<Summary> earlier = RunFiles.earlier(journal.folder());
    source = AnswerSource.of(contender.job(), journal, earlier, contender.loggedAs());
    Job job = source.job();
    settlement = source.settlement(options.retryFailed());
    plan = Run.plan(job, tasks, journal, settlement, options.sample());
    try {
      forecast = Estimator.forecast(job, plan.stats().tree(), earlier);
      BudgetPeriod period = BudgetPeriod.ofCompare(options.period());
      purchase = Purchase.prepare(journal, job, key, plan, settlement, period);

    } catch (Throwable e) {
      plan.close();
      throw e;
    }
  }

  void begin(BudgetPeriod period, boolean simulated) throws IOException {
    Job job = source.job();
    RunJournal journal = workspace.journal().begin(workspace.lock(), period, Instant.now());
    source.record(workspace.journal(), workspace.lock(), journal.runId());
    PrintStream labelled = labelled();
    if (plan.stats().toSend() > 0) {
      labelled.println(Notices.start(plan.stats(), forecast));
    }
    String version = Integer.toString(job.prompt().version());
    started =
        new Started(
            journal,
            new Monitor(
                new RunFacts.Subject(job.name(), job.provider(), version, simulated),
                forecast,
                job.alerts(),
                MetricsTargets.NONE,
                new Monitor.Display(labelled, false),
                why -> controls.stop(new Stop(Stop.Reason.REQUESTED, why))));
  }

  @Override
  public BigDecimal expectedCost() {
    return forecast.costUsd();
  }

  /** A dispatch task skips what its run has logged, which a batch dispatcher does not. */
  @Override
  public boolean canGoOn() {
    return contender.provider().tier() != Tier.BATCH;
  }

  @Override
  public @Nullable Stop buy(Budget budget) throws InterruptedException {
    Stop stop = purchase.make(started().journal(), budget, controls, started().monitor());
    if (stop == null || stop.reason() != Stop.Reason.BUDGET) {
      endProgress();
    }
    return stop;
  }

  void endProgress() {
    started().monitor().endProgress();
  }

  Contender contender() {
    return contender;
  }

  String runId() {
    return started().journal().runId();
  }

  Monitor monitor() {
    return started().monitor();
  }

  PlanStats wholeInput() {
    return plan.sample().map(Sample::wholeInput).orElse(plan.stats());
  }

  /** The compared rows, with this provider's answers. */
  JavaRDD<ResultRow> results(RowLayout layout) throws IOException {
    JavaRDD<PlannedRow> rows = plan.sampledRows();
    return new Results(workspace.journal(), rows, plan.stats().rows(), layout, settlement).rows();
  }

  /** Over every attempt at the compared requests, whichever run made it. */
  RunTotals totals() throws IOException {
    JavaRDD<Tuple2<Hash, byte[]>> attempts =
        workspace
            .journal()
            .attempts(Journal.Text.WITHOUT)
            .filter(settlement::counts)
            .map(attempt -> new Tuple2<>(attempt.request(), AttemptBytes.encode(attempt)));
    JavaRDD<Hash> compared =
        plan.sample()
            .map(Sample::requests)
            .orElse(plan.rows().map(PlannedRow::request).filter(Objects::nonNull));
    return RunTotals.of(
        SemiJoin.keep(attempts, compared).map(kept -> AttemptBytes.decode(kept._2())));
  }

  /** Over the attempts made just now. */
  RunTotals newTotals() throws IOException {
    return RunTotals.of(workspace.journal().attemptsOf(runId(), Journal.Text.WITHOUT));
  }

  @Override
  public void close() {
    if (started != null) {
      started.monitor().close();
    }
    plan.close();
  }

  private Started started() {
    return Objects.requireNonNull(started);
  }

  private PrintStream labelled() {
    return new PrintStream(controls.display().out(), true, UTF_8) {
      @Override
      public void println(@Nullable String line) {
        controls.say(contender.label() + ": " + line);
      }
    };
  }
}
