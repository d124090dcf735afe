package dev.warmq.jobs.cli;

import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.lock.LockFile;
import dev.warmq.jobs.report.ClosingText;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunOptions;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run or resume a job.")
final class RunCommand implements Callable<Integer> {
  @Mixin private final JobArgument file = new JobArgument();
  @Mixin private final SparkOptions sparkOptions = new SparkOptions();

  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "Buy N requests, in whole prefix groups. A full run reuses them.")
  private @Nullable Long sample;

  @Option(
      names = "--simulate",
      description = "Call a simulated provider, and write only under simulated/.")
  private boolean simulate;

  @Option(names = "--retry-failed", description = "Send again what failed for good.")
  private boolean retryFailed;

  @Option(
      names = "--period",
      paramLabel = "KEY",
      description = "Such as the scheduler's date. A new key starts the budget afresh.")
  private @Nullable String period;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Controls controls = Terminal.controls();
    Job job = LockFile.readJob(file.path());
    RunOptions options = new RunOptions(sample, simulate, retryFailed, period);
    try (SparkSession spark = sparkOptions.start(job.name())) {
      Run.Outcome outcome = Run.of(spark, job, Tasks.open(spark, job), options, controls);
      print(outcome);
      return outcome.exit().code();
    }
  }

  static void print(Run.Outcome outcome) {
    System.out.println(ClosingText.of(outcome.summary()));
    System.out.println("  Results  " + Terminal.path(outcome.results()));
    System.out.println("  Report   " + Terminal.path(outcome.report()));
  }
}
