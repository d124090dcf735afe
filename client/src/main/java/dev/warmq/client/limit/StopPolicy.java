package dev.warmq.client.limit;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.request.Hash;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a job that cannot succeed from rows that fail alone, for calls and batches alike. A run
 * stops when the provider refuses everything, when many requests in a row fail alike, or when most
 * of its money buys no answer. One thread at a time may use it.
 */
public final class StopPolicy {
  private static final int ALIKE_FROM_THE_START = 20;
  private static final int ALIKE_LATER = 200;
  private static final int FEWEST_WASTED = 50;

  // The other causes are either an outage or about one row's text.
  private static final Set<Cause> MAY_BE_THE_JOB =
      EnumSet.of(Cause.REJECTED, Cause.MALFORMED, Cause.INVALID, Cause.TRUNCATED);

  private static final Set<Cause> NEVER_ARRIVED = EnumSet.of(Cause.THROTTLED, Cause.NOT_SENT);

  private final StopThresholds thresholds;
  private final Map<Cause, FailedRequests> alike = new EnumMap<>(Cause.class);
  private final FailedRequests wasted;

  // What the requests that are to go again have cost so far, in USD.
  private final Map<Hash, Double> unfinished = new HashMap<>();

  private @Nullable Stop fatal;
  private @Nullable Stop failingAlike;
  private long answers;
  private long answersAtLastVerdict;
  private double answeredUsd;
  private double wastedUsd;
  private String wastedOn = "";

  public StopPolicy(StopThresholds thresholds) {
    this.thresholds = thresholds;
    this.wasted = new FailedRequests(thresholds.manyGroups());
  }

  /** Takes an ended attempt. Returns whether it is its request's first to fail in any run. */
  public boolean add(Attempt attempt) {
    Failure failure = attempt.failure();
    if (failure != null && NEVER_ARRIVED.contains(failure.cause())) {
      return false;
    }
    BigDecimal cost = attempt.cost();
    Double before = unfinished.remove(attempt.request());
    double usd = (before == null ? 0 : before) + (cost == null ? 0 : cost.doubleValue());
    if (failure == null) {
      answers++;
      answeredUsd += usd;
      return false;
    }
    Cause cause = failure.cause();
    if (cause == Cause.FATAL && fatal == null) {
      fatal = new Stop(Stop.Reason.PROVIDER, failure.detail());
    }
    if (thresholds.isKnown(attempt.request(), cause)) {
      return false;
    }
    if (failure.standing() == Failure.Standing.PENDING) {
      unfinished.put(attempt.request(), usd);
    } else if (usd > 0) {
      wasted.add(attempt);
      wastedUsd += usd;
      wastedOn = failure.detail();
    }
    if (before == null && MAY_BE_THE_JOB.contains(cause)) {
      addAlike(attempt, failure);
    }
    return before == null;
  }

  /**
   * Why the run should stop, if it should. The attempts added since the last verdict count as
   * simultaneous: an answer among them shows that the job can succeed.
   */
  public @Nullable Stop verdict() {
    if (answers > answersAtLastVerdict) {
      answersAtLastVerdict = answers;
      alike.clear();
      failingAlike = null;
    }
    if (fatal != null || failingAlike != null) {
      return fatal != null ? fatal : failingAlike;
    }
    boolean tolerated = wasted.count() <= thresholds.maxFailedShare() * (wasted.count() + answers);
    if (wastedUsd <= answeredUsd || tolerated || !wasted.reach(FEWEST_WASTED)) {
      return null;
    }
    return new Stop(
        Stop.Reason.PROVIDER,
        String.format(
            Locale.ROOT,
            "%.0f%% of the money went to %d requests that failed: %s",
            100 * wastedUsd / (wastedUsd + answeredUsd),
            wasted.count(),
            wastedOn));
  }

  private void addAlike(Attempt attempt, Failure failure) {
    FailedRequests failed =
        alike.computeIfAbsent(
            failure.cause(), unused -> new FailedRequests(thresholds.manyGroups()));
    failed.add(attempt);
    if (failed.reach(answers > 0 ? ALIKE_LATER : ALIKE_FROM_THE_START)) {
      failingAlike =
          new Stop(
              Stop.Reason.PROVIDER,
              "%d requests failed alike with none answered: %s"
                  .formatted(failed.count(), failure.detail()));
    }
  }
}
