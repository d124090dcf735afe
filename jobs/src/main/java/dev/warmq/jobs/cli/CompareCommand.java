package dev.warmq.jobs.cli;

import dev.warmq.jobs.compare.CompareText;
import dev.warmq.jobs.compare.Comparison;
import dev.warmq.jobs.compare.Contender;
import dev.warmq.jobs.compare.Quote;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.lock.LockFile;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Exit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "compare", description = "Run a job on several providers, side by side.")
final class CompareCommand implements Callable<Integer> {
  @Mixin private final JobArgument file = new JobArgument();
  @Mixin private final SparkOptions sparkOptions = new SparkOptions();
  @Mixin private final RunFlags flags = new RunFlags();

  @Option(
      names = "--provider",
      paramLabel = "FILE",
      required = true,
      description = "A provider file. Repeat it for each.")
  private List<Path> providers = new ArrayList<>();

  @Option(names = "--estimate", description = "Show the expected bills, and send nothing.")
  private boolean estimate;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Controls controls = Terminal.controls();
    Job job = LockFile.readJob(file.path());
    List<Contender> contenders = Contender.read(job, file.path(), providers);
    try (SparkSession spark = sparkOptions.start(job.name(), contenders.size())) {
      Tasks tasks = Tasks.open(spark, job);
      if (estimate) {
        List<Quote> quotes = Quote.of(spark, contenders, tasks, flags.options(false));
        System.out.println(CompareText.ofQuotes(job, quotes));
        return Exit.DONE.code();
      }
      Comparison.Outcome outcome =
          Comparison.run(spark, job, contenders, tasks, flags.options(false), controls);
      System.out.println(CompareText.of(job, outcome.entries()));
      System.out.println("  Figures  " + Terminal.path(outcome.json()));
      System.out.println("  Page     " + Terminal.path(outcome.page()));
      return outcome.exit().code();
    }
  }
}
