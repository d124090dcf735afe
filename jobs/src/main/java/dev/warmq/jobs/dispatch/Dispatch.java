package dev.warmq.jobs.dispatch;

import dev.warmq.client.call.Origin;
import dev.warmq.client.limit.Ledger;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.journal.RunJournal;
import dev.warmq.jobs.plan.Queue;
import java.util.Set;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;

/** Sends a queue to a provider, under one ledger for the whole cluster. */
public final class Dispatch {
  // Each partition starts cold and ends half idle, which a short one does not make up for.
  private static final int FEWEST_ROUNDS = 8;
  private static final long IDLE_POLL_MS = 50;

  private Dispatch() {}

  /** One partition for each executor. A single task keeps any number of calls in flight. */
  public static int partitions(SparkContext spark, Provider provider, long requests) {
    // The cap on a group's calls is kept by the task that holds the group.
    if (spark.isLocal() || provider.cache().callsPerPrefix() != CacheTerms.UNLIMITED) {
      return 1;
    }
    int concurrency = provider.limits().concurrency();
    int executors = spark.statusTracker().getExecutorInfos().length - 1;
    long worthwhile = requests / ((long) FEWEST_ROUNDS * concurrency);
    return (int) Math.max(1, Math.min(worthwhile, Math.min(executors, concurrency)));
  }

  /** Returns once no task is sending or logging. The ledger then says whether it stopped early. */
  public static void run(
      Queue queue,
      Provider provider,
      ApiKey key,
      Origin origin,
      long largestOutput,
      RunJournal journal,
      Ledger ledger)
      throws InterruptedException {
    try (LedgerDesk desk = new LedgerDesk(queue.requests().context(), ledger)) {
      int partitions = queue.requests().getNumPartitions();
      Set<Hash> spanning = Set.copyOf(queue.spanning());
      String failure = "the wait for them was interrupted";
      try {
        queue
            .requests()
            .foreachPartition(
                new DispatchTask(
                    provider,
                    key,
                    origin,
                    largestOutput,
                    journal,
                    desk.name(),
                    partitions,
                    spanning));
        failure = null;
      } catch (Exception e) {
        // Spark throws checked exceptions that it does not declare.
        if (!(e instanceof SparkException)) {
          throw e;
        }
        failure = key.scrub(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
      } finally {
        if (failure != null) {
          ledger.stop(new Stop(Stop.Reason.ABORTED, failure));
        }
        // Tasks that Spark has given up on are still logging their calls in flight.
        long deadline = System.nanoTime() + provider.timeout().toNanos();
        while (!ledger.isIdle() && desk.isReachable() && System.nanoTime() - deadline < 0) {
          Thread.sleep(IDLE_POLL_MS);
        }
      }
    }
  }
}
