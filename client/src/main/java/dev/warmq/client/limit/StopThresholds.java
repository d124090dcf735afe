package dev.warmq.client.limit;

import dev.warmq.client.call.Cause;
import dev.warmq.client.request.Hash;
import java.time.Duration;
import java.util.Map;

/**
 * What decides when a run gives up.
 *
 * @param outage how long the provider may be unreachable
 * @param maxFailedShare the share of requests that the job expects to lose
 * @param manyGroups whether no group has most of the requests, so that one may fail alone
 * @param knownFailures how requests failed in earlier runs; failing so again says nothing new
 */
public record StopThresholds(
    Duration outage, double maxFailedShare, boolean manyGroups, Map<Hash, Cause> knownFailures) {
  public static final Duration USUAL_OUTAGE = Duration.ofMinutes(5);

  /** For requests that have no past, and of which none should fail. */
  public static StopThresholds usual(boolean manyGroups) {
    return new StopThresholds(USUAL_OUTAGE, 0, manyGroups, Map.of());
  }

  public static boolean hasManyGroups(long largestGroup, long requests) {
    return 2 * largestGroup <= requests;
  }

  boolean isKnown(Hash request, Cause cause) {
    Cause before = knownFailures.get(request);
    return before != null && cause != Cause.NOT_SENT && before.isOutage() == cause.isOutage();
  }
}
