package dev.warmq.jobs.cli;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.dryrun.DryRun;
import dev.warmq.jobs.dryrun.PlanJson;
import dev.warmq.jobs.dryrun.PlanText;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.lock.LockFile;
import dev.warmq.jobs.run.Exit;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plan",
    description = "Estimate a job's bill, and find what keeps it from caching. Sends nothing.")
final class PlanCommand implements Callable<Integer> {
  @Mixin private final JobArgument file = new JobArgument();
  @Mixin private final SparkOptions sparkOptions = new SparkOptions();

  @Option(names = "--json", description = "Print the plan as one JSON object.")
  private boolean json;

  @Option(names = "--sample", paramLabel = "N", description = "Plan what run --sample N would buy.")
  private @Nullable Long sample;

  @Option(names = "--simulate", description = "Go by the answers and runs under simulated/.")
  private boolean simulate;

  @Option(names = "--period", paramLabel = "KEY", description = "Count what that period has spent.")
  private @Nullable String period;

  @Override
  public Integer call() throws IOException {
    Job job = JobFile.read(file.path());
    try {
      LockFile.beside(file.path()).enforce(job.prompt());
    } catch (ConfigException broken) {
      // Trying out an edit is what a plan is for, so a broken lock does not stop it.
      System.err.println("warmq: run will refuse this job. " + broken.getMessage());
    }
    try (SparkSession spark = sparkOptions.start(job.name())) {
      DryRun plan = DryRun.of(spark, job, Tasks.open(spark, job), sample, simulate, period);
      System.out.println(json ? PlanJson.of(plan) : PlanText.of(plan));
      return Exit.DONE.code();
    }
  }
}
