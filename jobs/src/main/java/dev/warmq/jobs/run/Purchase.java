package dev.warmq.jobs.run;

import dev.warmq.client.batch.BatchContext;
import dev.warmq.client.batch.BatchDispatcher;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Origin;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.dialect.Dialects;
import dev.warmq.client.limit.Budget;
import dev.warmq.client.limit.Ledger;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.limit.StopThresholds;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.jobs.dispatch.Dispatch;
import dev.warmq.jobs.dispatch.DriverQueue;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.journal.BudgetPeriod;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.Precedents;
import dev.warmq.jobs.journal.RunJournal;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.plan.Plan;
import dev.warmq.jobs.plan.Queue;
import dev.warmq.jobs.plan.TreeStats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/** The step of a run that spends money: one plan's requests, bought from one provider. */
public record Purchase(
    Job job, ApiKey key, Queue queue, StopThresholds thresholds, long largestOutput) {

  /** Throws {@code ConfigException} if the key is not where the provider file says. */
  public static ApiKey key(SparkContext spark, Provider provider) {
    // On a cluster the executors sign, and may have credentials that the driver lacks.
    if (spark.isLocal()) {
      Dialects.of(provider).requireCredentials();
    }
    return provider
        .key()
        .resolve(
            alias -> {
              try {
                return spark.hadoopConfiguration().getPassword(alias);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  /** Does all that can fail before the first call. */
  public static Purchase prepare(
      Journal journal, Job job, ApiKey key, Plan plan, Settlement settlement, BudgetPeriod period)
      throws IOException {
    TreeStats tree = plan.stats().tree();
    Queue queue =
        plan.queue(
            job.provider().tier() == Tier.BATCH
                ? DriverQueue.partitions(tree)
                : Dispatch.partitions(journal.spark().sc(), job.provider(), tree.requests()));
    Precedents precedents =
        tree.requests() == 0
            ? new Precedents()
            : journal.precedents(settlement, period, job.provider().model());
    StopThresholds thresholds =
        new StopThresholds(
            StopThresholds.USUAL_OUTAGE,
            job.maxFailedShare(),
            StopThresholds.hasManyGroups(tree.largestGroup(), tree.requests()),
            precedents.failures());
    return new Purchase(job, key, queue, thresholds, precedents.largestOutput());
  }

  /**
   * Sends the requests and logs their answers.
   *
   * @param listener hears of each attempt as it ends, on any thread
   * @return why requests were left pending, or null if none were
   */
  public @Nullable Stop make(
      RunJournal journal, Budget budget, Controls controls, Consumer<Attempt> listener)
      throws InterruptedException {
    if (queue.requests().getNumPartitions() == 0) {
      return null;
    }
    Provider provider = job.provider();
    Origin origin =
        new Origin(
            journal.runId(),
            provider.name(),
            provider.model(),
            Integer.toString(job.prompt().version()),
            job.prompt().maxOutputTokens());
    if (provider.tier() == Tier.BATCH) {
      BatchContext context = controls.batchContext(journal, listener);
      try {
        return new BatchDispatcher(
                provider, key, origin, budget, thresholds, largestOutput, context)
            .run(DriverQueue.of(queue));
      } catch (ConfigException damagedJournal) {
        // Passed on, it would tell the caller that nothing was sent.
        return new Stop(Stop.Reason.STORAGE, String.valueOf(damagedJournal.getMessage()));
      }
    }
    long epoch = System.nanoTime();
    Ledger ledger =
        new Ledger(
            provider.limits(), budget, thresholds, () -> System.nanoTime() - epoch, listener);
    controls.govern(ledger);
    Dispatch.run(queue, provider, key, origin, largestOutput, journal, ledger);
    return ledger.stopped();
  }
}
