package dev.warmq.jobs;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.lock.LockFile;
import dev.warmq.jobs.report.Monitor;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunOptions;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job on the caller's {@link SparkSession}. It changes no setting of the session and never
 * exits the JVM. A wrong job, provider or input throws {@link ConfigException} before anything is
 * sent. Instances are immutable.
 *
 * <pre>{@code
 * Warmq.Result result = Warmq.fromFile("terms.yaml").run(contracts);
 * result.results().select("id", "data.answer").show();
 * }</pre>
 */
public final class Warmq {
  /**
   * What came of a run.
   *
   * @param results the job's {@code results/} folder, or {@code sample/} after a sample that left
   *     it alone; no action on it sends anything
   * @param exitCode what {@code warmq run} would exit with: 0 when done, 3 with failed rows, 4 when
   *     stopped early, 5 on a fatal alert
   */
  public record Result(Dataset<Row> results, Summary summary, int exitCode) {}

  private final Job job;
  private final RunOptions options;

  private Warmq(Job job, RunOptions options) {
    this.job = job;
    this.options = options;
  }

  /** Reads a job file on the driver's disk, and holds it to its lock file if it has one. */
  public static Warmq fromFile(String jobFile) {
    return new Warmq(LockFile.readJob(Path.of(jobFile)), RunOptions.DEFAULT);
  }

  /** Reads a job from text. Its relative paths start at the working folder. */
  public static Warmq fromYaml(String yaml) {
    return new Warmq(JobFile.parse(yaml, Path.of("").toAbsolutePath()), RunOptions.DEFAULT);
  }

  /** Buys only this many requests, in whole prefix groups. A full run reuses them. */
  public Warmq sample(long requests) {
    return with(requests, options.simulate(), options.retryFailed(), options.period());
  }

  /** Calls a simulated provider, and writes only under the output's {@code simulated/}. */
  public Warmq simulate() {
    return with(options.sample(), true, options.retryFailed(), options.period());
  }

  /** Sends again the requests that failed for good. */
  public Warmq retryFailed() {
    return with(options.sample(), options.simulate(), true, options.period());
  }

  /** Names the budget's period, such as the scheduler's date. A new key starts it afresh. */
  public Warmq period(String key) {
    return with(options.sample(), options.simulate(), options.retryFailed(), key);
  }

  /** Lets the run replace the results of a job with another name. */
  public Warmq takeOver() {
    return new Warmq(
        job,
        new RunOptions(
            options.sample(), options.simulate(), options.retryFailed(), options.period(), true));
  }

  /** Runs or resumes the job on these rows, in place of any input that it names. */
  public Result run(Dataset<Row> rows) throws IOException, InterruptedException {
    return run(rows.sparkSession(), Tasks.of(rows, job));
  }

  /** Runs or resumes the job on the input that it names. */
  public Result run(SparkSession spark) throws IOException, InterruptedException {
    return run(spark, Tasks.open(spark, job));
  }

  private Result run(SparkSession spark, Tasks tasks) throws IOException, InterruptedException {
    Controls controls = new Controls(new Monitor.Display(System.err, false));
    Run.Outcome outcome = Run.of(spark, job, tasks, options, controls);
    // If the caller cached an earlier run's results, Spark would serve those for this path.
    spark.catalog().refreshByPath(outcome.results());
    String literal = OutputFolder.asGlob(outcome.results());

    return new Result(spark.read().parquet(literal), outcome.summary(), outcome.exit().code());
  }

  private Warmq with(
      @Nullable Long sample, boolean simulate, boolean retryFailed, @Nullable String period) {
    return new Warmq(
        job, new RunOptions(sample, simulate, retryFailed, period, options.takeOver()));
  }
}
