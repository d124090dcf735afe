package dev.warmq.jobs.run;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.limit.Budget;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.jobs.advice.Advisor;
import dev.warmq.jobs.estimate.Estimator;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.journal.BudgetPeriod;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.RunJournal;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.lock.JobFingerprint;
import dev.warmq.jobs.output.History;
import dev.warmq.jobs.output.ResultCounts;
import dev.warmq.jobs.output.ResultRow;
import dev.warmq.jobs.output.Results;
import dev.warmq.jobs.output.RowLayout;
import dev.warmq.jobs.output.Tables;
import dev.warmq.jobs.plan.Plan;
import dev.warmq.jobs.plan.Planner;
import dev.warmq.jobs.plan.Sample;
import dev.warmq.jobs.report.Figures;
import dev.warmq.jobs.report.Forecast;
import dev.warmq.jobs.report.Monitor;
import dev.warmq.jobs.report.RunFacts;
import dev.warmq.jobs.report.RunTotals;
import dev.warmq.jobs.report.Summaries;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Runs or resumes a job: plan, buy what the journal lacks, then derive the output from it. */
public final class Run {
  /**
   * What came of a run.
   *
   * @param results the Hadoop path of {@code results/}, or of the sample if that left it alone
   * @param sample the Hadoop path of {@code sample/}, if the run wrote it
   * @param report the Hadoop path of its {@code report.html}
   */
  public record Outcome(
      Exit exit, Summary summary, String results, @Nullable String sample, String report) {}

  /** The run stopped early, and could not write its output either. Running it again resumes. */
  public static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Stopped(String message, Throwable cause) {
      super(message, cause);
    }
  }

  private final Instant startedAt = Instant.now();
  private final List<String> notes = new ArrayList<>();
  private final SparkSession spark;
  private final AnswerSource source;
  private final Job job;
  private final Tasks tasks;
  private final RunOptions options;
  private final Controls controls;
  private final Workspace workspace;
  private final Journal journal;
  private final BudgetPeriod period;
  private final List<Summary> earlier;

  private Run(
      SparkSession spark,
      Job job,
      Tasks tasks,
      RunOptions options,
      Controls controls,
      Workspace workspace)
      throws IOException {
    this.spark = spark;

    this.tasks = tasks;
    this.options = options;
    this.controls = controls;
    this.workspace = workspace;
    this.journal = workspace.journal();
    this.period = BudgetPeriod.ofRun(options.period());
    this.earlier = RunFiles.earlier(workspace.folder());
    Optional<String> otherOwner = OutputGuard.otherOwner(journal, earlier, job.name());
    if (otherOwner.isPresent() && !options.takeOver()) {
      throw new ConfigException(otherOwner.get());
    }
    this.source = AnswerSource.of(job, journal, earlier, null);
    this.job = source.job();
  }

  /** Throws {@link ConfigException} only before anything is sent. */
  public static Outcome of(
      SparkSession spark, Job job, Tasks tasks, RunOptions options, Controls controls)
      throws IOException, InterruptedException {
    if (!options.simulate()) {
      return at(spark, job, tasks, options, controls);
    }
    try (SimulatedProvider simulator = simulator(spark, job)) {
      return at(spark, job.withProvider(simulator.provider()), tasks, options, controls);
    }
  }

  /** Starts a stand-in for the job's provider. */
  public static SimulatedProvider simulator(SparkSession spark, Job job) {
    if (!spark.sparkContext().master().startsWith("local")) {
      throw new ConfigException(
          "The simulated provider listens on the driver alone. Simulate with a local master.");
    }
    return SimulatedProvider.like(job.provider());
  }

  /** Plans what the journal does not settle. */
  public static Plan plan(
      Job job, Tasks tasks, Journal journal, Settlement settlement, @Nullable Long sample)
      throws IOException {
    Planner planner = new Planner(job, tasks);
    if (!journal.isEmpty()) {
      planner.settled(journal.settled(settlement));
    }
    if (sample != null) {
      planner.sample(sample, RunOptions.SAMPLE_SEED);
    }
    return planner.plan();
  }

  /** Calls the provider as the job has it, even if the options say that it is simulated. */
  public static Outcome at(
      SparkSession spark, Job job, Tasks tasks, RunOptions options, Controls controls)
      throws IOException, InterruptedException {
    ApiKey key = Purchase.key(spark.sparkContext(), job.provider());
    OutputFolder folder = Workspace.folder(spark, job.output(), options.simulate());
    try (Workspace workspace = Workspace.open(spark, folder, controls)) {
      return new Run(spark, job, tasks, options, controls, workspace).execute(key);
    } catch (IOException e) {
      throw new Stopped("The output %s cannot be used: %s".formatted(folder.location(""), e), e);
    }
  }

  private Outcome execute(ApiKey key) throws IOException, InterruptedException {
    History.seed(spark, journal, workspace.lock());
    Settlement settlement = source.settlement(options.retryFailed());
    RunJournal begun = journal.openBatches().isEmpty() ? null : begin();
    Stop leftOpen =
        begun == null
            ? null
            : Pickup.of(journal, begun, List.of(job.provider()), options.simulate(), controls);
    try (Plan plan = plan(job, tasks, journal, settlement, options.sample())) {
      Forecast forecast = Estimator.forecast(job, plan.stats().tree(), earlier);
      BigDecimal spentBefore = journal.spent(period);
      announce(plan, forecast, spentBefore);
      Purchase purchase = Purchase.prepare(journal, job, key, plan, settlement, period);
      try (Monitor monitor = monitor(forecast)) {
        RunJournal run = begun == null ? begin() : begun;
        Stop stop = purchase.make(run, new Budget(job.budgetUsd(), spentBefore), controls, monitor);
        stop = stop == null ? leftOpen : stop;
        monitor.endProgress();
        try {
          return finish(new Ending(run.runId(), plan, settlement, forecast, stop), monitor);
        } catch (Exception e) {
          // Spark throws checked exceptions that it does not declare. All answers are in the
          // journal.
          String before = stop == null ? "" : Notices.stopped(stop) + " ";
          throw new Stopped(before + "The output could not be written: " + e, e);
        }
      }
    }
  }

  private RunJournal begin() throws IOException {
    RunJournal run = journal.begin(workspace.lock(), period, startedAt);
    source.record(journal, workspace.lock(), run.runId());
    return run;
  }

  private record Ending(
      String runId, Plan plan, Settlement settlement, Forecast forecast, @Nullable Stop stop) {}

  private void announce(Plan plan, Forecast forecast, BigDecimal spent) {
    Notices.buyingAgain(job, plan.stats(), forecast, earlier).ifPresent(notes::add);
    notes.addAll(Advisor.costly(job, plan, tasks.schema(), earlier));
    notes.forEach(controls::say);
    Notices.budgetTooSmall(job, plan.stats(), forecast, spent).ifPresent(controls::say);
    if (plan.stats().toSend() > 0 && !controls.isStopped()) {
      controls.say(Notices.start(plan.stats(), forecast));
    }
  }

  private Monitor monitor(Forecast forecast) {
    return new Monitor(
        subject(),
        forecast,
        job.alerts(),
        job.metrics(),
        controls.display(),
        why -> controls.stop(new Stop(Stop.Reason.REQUESTED, why)));
  }

  private Outcome finish(Ending ending, Monitor monitor) throws IOException {
    workspace.recordCalls();
    Plan plan = ending.plan();
    OutputFolder folder = workspace.folder();
    RunLock lock = workspace.lock();
    RowLayout layout = new RowLayout(tasks.carriedSchema(), tasks.keyWidth());
    Settlement settlement = ending.settlement();
    String schema = job.prompt().schemaJson();
    Sample sample = plan.sample().orElse(null);
    boolean publishes = sample == null || !Tables.holdsFullResults(folder);
    Results all = new Results(journal, plan.rows(), plan.wholeInput().rows(), layout, settlement);
    ResultCounts counts =
        publishes
            ? all.publish(lock, ending.runId(), schema, sample != null)
            : all.count(lock, ending.runId());
    Standing standing =
        Standing.of(
            sample == null
                ? counts
                : new Results(journal, plan.sampledRows(), plan.stats().rows(), layout, settlement)
                    .writeSample(lock, ending.runId(), schema));

    Stop stop = standing.cutShortBy(ending.stop(), monitor);
    RunTotals totals = RunTotals.of(journal.attemptsOf(ending.runId(), Journal.Text.WITHOUT));
    Summary summary =
        Summaries.of(facts(ending, counts, stop, monitor), totals, job.alerts(), earlier);
    RunFiles.write(folder, summary, earlier, monitor.finish(totals, summary));
    if (counts.pending() == 0
        && stop == null
        && !ResultRow.anySentAgain(counts.failures().stream().map(ResultCounts.Failures::cause))) {
      journal.closePeriod(lock, period);
    }
    return new Outcome(
        summary.failedCheck()
            ? Exit.CHECK_FAILED
            : standing.exit(job.maxFailedShare(), stop != null),
        summary,
        folder.location(publishes ? Tables.RESULTS : Tables.SAMPLE),
        sample == null ? null : folder.location(Tables.SAMPLE),
        folder.location(OutputFolder.runFile(ending.runId(), RunFiles.REPORT)));
  }

  private RunFacts facts(Ending ending, ResultCounts counts, @Nullable Stop stop, Monitor monitor)
      throws IOException {
    if (counts.misfits() > 0) {
      notes.add(
          "%s hold a value that does not fit its column in data; text has the whole answer."
              .formatted(Figures.count(counts.misfits(), "row")));
    }
    Notices.openBatches(journal).ifPresent(notes::add);

    boolean resumed =
        counts.reused() > 0
            && (earlier.isEmpty() || earlier.get(earlier.size() - 1).rows().pending() > 0);
    int minTokens = job.provider().cache().minTokens();
    return new RunFacts(
        subject(),
        ending.runId(),
        startedAt,
        Instant.now(),
        resumed,
        new Summary.Rows(
            counts.rows(),
            counts.ok(),
            counts.failed(),
            counts.pending(),
            counts.reused(),
            counts.reusedCost(),
            counts.repeats()),
        counts.failures().stream().map(Run::failures).toList(),
        bytesPerToken -> ending.plan().stats().ceiling(bytesPerToken, minTokens),
        ending.forecast().costUsd(),
        new Summary.Budget(job.budgetUsd(), journal.spent(period)),
        stop == null ? null : Notices.stopped(stop),
        monitor.alerts(),
        JobFingerprint.of(job),
        notes);
  }

  private RunFacts.Subject subject() {
    return new RunFacts.Subject(
        job.name(), job.provider(), Integer.toString(job.prompt().version()), options.simulate());
  }

  private static Summary.Failures failures(ResultCounts.Failures failures) {
    return new Summary.Failures(
        failures.cause(),
        failures.rows(),
        failures.examples().stream()
            .map(example -> new Summary.Example(example.id(), example.message()))
            .toList());
  }
}
