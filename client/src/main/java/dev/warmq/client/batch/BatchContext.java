package dev.warmq.client.batch;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.limit.Stop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * What a run gives to the code that sends or collects its batches.
 *
 * @param runId the run to which collected items are booked
 * @param stop once complete, ends the work and leaves open batches running
 * @param notices takes lines for the user
 * @param listener hears of each item that has ended
 */
public record BatchContext(
    String runId,
    BatchLog log,
    Waits waits,
    CompletableFuture<Stop> stop,
    Consumer<String> notices,
    Consumer<Attempt> listener) {

  /**
   * How long to wait for a provider.
   *
   * @param firstPoll the first pause between two looks at a batch; later ones grow
   * @param listingLag how long a batch may exist before listings show it
   * @param outage how long the provider may be unreachable, or refuse batches
   */
  public record Waits(
      Duration firstPoll, Duration slowestPoll, Duration listingLag, Duration outage) {
    public static final Waits USUAL =
        new Waits(
            Duration.ofMillis(100),
            Duration.ofMinutes(1),
            Duration.ofMinutes(2),
            Duration.ofMinutes(15));

    long after(long pauseNanos) {
      return Math.min(slowestPoll.toNanos(), Math.max(firstPoll.toNanos(), pauseNanos * 3 / 2));
    }
  }

  BatchContext alsoTelling(Consumer<Attempt> other) {
    return new BatchContext(runId, log, waits, stop, notices, listener.andThen(other));
  }

  /** Sleeps until a time on the clock of {@link System#nanoTime}, unless the run is stopped. */
  void sleepUntil(long time) throws Halt, InterruptedException {
    try {
      throw new Halt(stop.get(time - System.nanoTime(), TimeUnit.NANOSECONDS));
    } catch (TimeoutException notStopped) {
      return;
    } catch (ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }
}
