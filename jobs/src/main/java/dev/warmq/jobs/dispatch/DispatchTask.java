package dev.warmq.jobs.dispatch;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Origin;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.send.Clerk;
import dev.warmq.client.send.Dispatcher;
import dev.warmq.client.send.HttpWire;
import dev.warmq.jobs.journal.LogWriter;
import dev.warmq.jobs.journal.RunJournal;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Random;
import java.util.Set;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.VoidFunction;

/**
 * Buys one partition of the queue. Spark may run it again, or twice at once: only the attempt that
 * holds the partition's lease sends, and it first reads what the others have logged.
 *
 * <p>The key travels in this closure, which Spark neither shows nor logs.
 */
record DispatchTask(
    Provider provider,
    ApiKey key,
    Origin origin,
    long largestOutput,
    RunJournal journal,
    String desk,
    int partitions,
    Set<Hash> spanning)
    implements VoidFunction<Iterator<Request>> {

  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
  private static final long LEASE_POLL_MS = 100;

  @Override
  public void call(Iterator<Request> requests) throws InterruptedException {
    TaskContext task = TaskContext.get();
    try (LedgerLink ledger = new LedgerLink(desk, task.taskAttemptId());
        ShutdownGrace grace = new ShutdownGrace()) {
      // Spark may drop the event that tells of a task's death, so a long silence counts as one too.
      while (!ledger.join(task.partitionId(), provider.timeout().plus(LONGEST_PAUSE))) {
        Thread.sleep(LEASE_POLL_MS);
        task.killTaskIfInterrupted();
      }
      if (dispatch(requests, task, ledger, grace)) {
        task.killTaskIfInterrupted();
        throw new InterruptedException("The task was cut short, so Spark should run it again");
      }
    }
  }

  /** Returns whether it was cut short. */
  private boolean dispatch(
      Iterator<Request> requests, TaskContext task, LedgerLink ledger, ShutdownGrace grace) {
    Clerk clerk = new Clerk(provider, key, origin, new Random());
    clerk.bound().sawOutput(largestOutput);
    Dispatcher.Seat seat =
        new Dispatcher.Seat(origin, Long.toString(task.taskAttemptId()), partitions, spanning);
    try (LogWriter log = journal.open(task.partitionId(), task.taskAttemptId());
        HttpWire wire = new HttpWire(provider, key)) {
      Set<Hash> finished = new HashSet<>();
      journal.earlier(task.partitionId(), attempt -> recall(attempt, clerk, finished));
      Iterator<Request> left =
          StreamSupport.stream(Spliterators.spliteratorUnknownSize(requests, 0), false)
              .filter(request -> !finished.contains(request.hash()))
              .iterator();
      return new Dispatcher(provider, seat, clerk, ledger, wire, log, left)
          .run(() -> task.isInterrupted() || grace.isShuttingDown());
    } catch (IOException | ConfigException e) {
      // Failing the task would have Spark buy the unlogged answers again.
      ledger.stop(
          new Stop(Stop.Reason.STORAGE, "the journal cannot be written: " + e.getMessage()));
      return false;
    }
  }

  private void recall(Attempt attempt, Clerk clerk, Set<Hash> finished) {
    if (attempt.ending() == null || !attempt.origin().provider().equals(origin.provider())) {
      return;
    }
    clerk.recall(attempt);
    Failure failure = attempt.failure();
    if (failure == null || failure.standing() != Failure.Standing.PENDING) {
      finished.add(attempt.request());
    }
  }
}
