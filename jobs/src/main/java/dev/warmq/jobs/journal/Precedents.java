package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/** What earlier attempts say about the calls to come. */
public final class Precedents implements Serializable {
  // Far more than fail in a job that is worth running again, and few enough for the driver.
  static final int MOST_FAILURES = 1_000_000;

  private static final long serialVersionUID = 1L;

  private final HashMap<Hash, Cause> failures = new HashMap<>();
  private long largestOutput;

  /** How the requests that are to be sent again failed before. */
  public Map<Hash, Cause> failures() {
    return failures;
  }

  /** The most tokens that the model was billed for beyond a cap in this period; zero if none. */
  public long largestOutput() {
    return largestOutput;
  }

  void addFailure(Attempt attempt, Settlement settlement) {
    Failure failure = attempt.failure();
    // Under a larger cap, a cut-off answer is news again.
    if (failure != null
        && (failure.standing() == Failure.Standing.EXHAUSTED || settlement.failedForGood(attempt))
        && !settlement.settles(attempt)) {
      failures.put(attempt.request(), failure.cause());
    }
  }

  void addOutput(Attempt attempt) {
    Usage usage = attempt.usage();
    if (usage != null && usage.output() > attempt.origin().maxOutputTokens()) {
      largestOutput = Math.max(largestOutput, usage.output());
    }
  }

  void addAll(Precedents other) {
    failures.putAll(other.failures);
    largestOutput = Math.max(largestOutput, other.largestOutput);
  }
}
