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
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run or resume a job.")
final class RunCommand implements Callable<Integer> {
  @Mixin private final JobArgument file = new JobArgument();
  @Mixin private final SparkOptions sparkOptions = new SparkOptions();
  @Mixin private final RunFlags flags = new RunFlags();

  @Option(names = "--take-over", description = "Replace the results of a job with another name.")
  private boolean takeOver;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Controls controls = Terminal.controls();
    Job job = LockFile.readJob(file.path());
    RunOptions options = flags.options(takeOver);
    try (SparkSession spark = sparkOptions.start(job.name())) {
      Run.Outcome outcome = Run.of(spark, job, Tasks.open(spark, job), options, controls);
      print(outcome);
      return outcome.exit().code();
    }
  }

  static void print(Run.Outcome outcome) {
    System.out.println(ClosingText.of(outcome.summary()));
    if (outcome.sample() != null) {
      System.out.println("  Sample   " + Terminal.path(outcome.sample()));
    }
    if (!outcome.results().equals(outcome.sample())) {
      System.out.println("  Results  " + Terminal.path(outcome.results()));
    }
    System.out.println("  Report   " + Terminal.path(outcome.report()));
  }
}
