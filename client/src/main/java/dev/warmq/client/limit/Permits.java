package dev.warmq.client.limit;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.dialect.Reply;
import dev.warmq.client.request.Hash;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One dispatcher's view of the run's {@link Ledger}, which may be in another JVM. */
public interface Permits {
  /**
   * A call that is ready to go.
   *
   * @param attemptId names it again when it is settled
   * @param inputTokens an estimate, of which {@code cachedTokens} should be read from the cache
   * @param overrun what it may cost beyond its worst case, while no reply has shown otherwise
   * @param clusterWrites prefixes that only one dispatcher at a time may write
   */
  record Ask(
      String attemptId,
      long inputTokens,
      long cachedTokens,
      int maxOutputTokens,
      BigDecimal worstCase,
      BigDecimal overrun,
      List<Hash> clusterWrites)
      implements Serializable {}

  /** What the ledger says to an {@link Ask}. */
  enum Verdict {
    GO,
    /** Go, to find out whether an outage is over. A failure says nothing about the request. */
    PROBE,
    /** This call must wait, though a cheaper one may not have to. */
    WAIT,
    /** Every call must wait. */
    PAUSE,
    /** This request could break the budget, and stays pending. Others still fit. */
    SKIP,
    STOP
  }

  /** A verdict, and for a wait, how soon to ask again. */
  record Decision(Verdict verdict, long waitNanos) implements Serializable {
    static Decision of(Verdict verdict) {
      return new Decision(verdict, 0);
    }
  }

  /** An attempt that has ended and is in the log, with what its reply said about limits. */
  record Settlement(Attempt attempt, @Nullable Duration retryAfter, Reply.Quota quota)
      implements Serializable {}

  Decision acquire(Ask ask);

  void settle(List<Settlement> settlements);

  /** Stops the whole run. Calls in flight finish. */
  void stop(Stop why);
}
