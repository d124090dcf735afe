package dev.warmq.jobs.demo;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.simulator.Baselines;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.render.Rendered;
import dev.warmq.jobs.render.Renderer;
import dev.warmq.jobs.report.Figures;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunOptions;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;

/**
 * A finished demo.
 *
 * @param comparison a table of its bill beside those of simpler ways of sending
 */
public record Demo(Run.Outcome outcome, String comparison) {
  private static final Traits TRAITS =
      Traits.typical().latency(Duration.ofMillis(25), 1_000_000, 1_000).answerTokens(16);

  /** Writes a job and its input to the folder, and runs it as {@code warmq run} would. */
  public static Demo run(SparkSession spark, Path folder, Controls controls)
      throws IOException, InterruptedException {
    Path jobFile = folder.resolve("job.yaml");
    try (InputStream yaml = Demo.class.getResourceAsStream("job.yaml")) {
      Files.copy(Objects.requireNonNull(yaml), jobFile);
    }
    Leases.rows(spark).coalesce(1).write().parquet("file:" + folder.resolve("leases.parquet"));
    Job job = JobFile.read(jobFile);
    Tasks tasks = Tasks.open(spark, job);
    controls.say(
        "Asking %d questions of each of %d made-up leases, of a simulated provider on loopback."
            .formatted(Leases.QUESTIONS.size(), Leases.COUNT));
    try (SimulatedProvider simulator = SimulatedProvider.start(job.provider(), TRAITS)) {
      RunOptions options = new RunOptions(null, true, false, null, false);
      Run.Outcome outcome =
          Run.at(spark, job.withProvider(simulator.provider()), tasks, options, controls);
      return new Demo(outcome, compare(job, tasks, outcome.summary()));
    }
  }

  /** The requests of a small input whose every row renders, in their order of arrival. */
  public static List<Request> requests(Job job, Tasks tasks) {
    Renderer renderer = Renderer.of(job, tasks.schema());
    return tasks
        .rows()
        .map(row -> (Rendered.Prompt) renderer.render(row))
        .map(
            prompt -> {
              Request alone = new Request(prompt.hash(), null, prompt.segments());
              Hash context = alone.prefix(prompt.segments().size() - 1);
              return new Request(prompt.hash(), context, prompt.segments());
            })
        .collect();
  }

  private static String compare(Job job, Tasks tasks, Summary run) {
    Baselines others = new Baselines(job.provider(), TRAITS, requests(job, tasks));
    Baselines.Result asArrived = others.asArrived();
    Baselines.Result sorted = others.sorted();
    Baselines.Result lanes = others.lanes();
    BigDecimal ours = run.costUsd();
    return String.join(
        System.lineSeparator(),
        "  %-18s %9s %8s".formatted("Simulated figures", "bill", "cached"),
        line("sent as arrived", asArrived.bill(), asArrived.cachedShare(), ours),
        line("merely sorted", sorted.bill(), sorted.cachedShare(), ours),
        line("a partition a slot", lanes.bill(), lanes.cachedShare(), ours),
        line("warmq", ours, run.cachedShare(), ours));
  }

  private static String line(String way, BigDecimal bill, double cachedShare, BigDecimal ours) {
    return "  %-18s %9s %8s %6s"
        .formatted(
            way,
            Figures.usd(bill),
            Figures.percent(cachedShare),
            Figures.times(bill.doubleValue() / ours.doubleValue()));
  }
}
