package dev.warmq.jobs.compare;

import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.jobs.estimate.Estimator;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.plan.Plan;
import dev.warmq.jobs.report.Forecast;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.run.AnswerSource;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunFiles;
import dev.warmq.jobs.run.RunOptions;
import dev.warmq.jobs.run.Workspace;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * What one provider's part of a comparison should cost.
 *
 * @param settled the requests that need no call
 * @param wholeInput with a sample, the forecast for all requests, settled or not
 */
public record Quote(
    Contender contender, long settled, Forecast toSend, @Nullable Forecast wholeInput) {
  /** Needs no key, and sends and writes nothing. */
  public static List<Quote> of(
      SparkSession spark, List<Contender> contenders, Tasks tasks, RunOptions options)
      throws IOException {
    List<Quote> quotes = new ArrayList<>();
    for (Contender contender : contenders) {
      if (options.simulate()) {
        try (SimulatedProvider simulator = Run.simulator(spark, contender.job())) {
          quotes.add(of(spark, contender.at(simulator.provider()), tasks, options));
        }
      } else {
        quotes.add(of(spark, contender, tasks, options));
      }
    }
    return quotes;
  }

  private static Quote of(SparkSession spark, Contender contender, Tasks tasks, RunOptions options)
      throws IOException {
    OutputFolder folder = Workspace.folder(spark, contender.job().output(), options.simulate());
    Journal journal = Workspace.journalOf(spark, folder);
    List<Summary> earlier = RunFiles.earlier(folder);
    AnswerSource source = AnswerSource.of(contender.job(), journal, earlier, contender.loggedAs());
    Job job = source.job();
    try (Plan plan =
        Run.plan(job, tasks, journal, source.settlement(options.retryFailed()), options.sample())) {

      return new Quote(
          contender,
          plan.stats().settled(),
          Estimator.forecast(job, plan.stats().tree(), earlier),
          plan.sample()
              .map(sample -> Estimator.forecast(job, sample.wholeInput().tree(), earlier))
              .orElse(null));
    }
  }
}
