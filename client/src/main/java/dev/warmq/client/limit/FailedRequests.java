package dev.warmq.client.limit;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.request.Hash;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts failed requests as evidence against a whole job. The questions on one bad document come
 * one after another and all fail, so a single group is weak evidence.
 */
final class FailedRequests {
  // One group counts like many once it has this many times the failures.
  private static final int ONE_GROUP_FACTOR = 10;
  // Otherwise one in this many must be in other groups.
  private static final int SPREAD = 4;
  // Far more than any threshold needs.
  private static final int MOST_GROUPS = 10_000;

  private final boolean manyGroups;
  private final Map<Hash, Integer> byGroup = new HashMap<>();
  private long count;
  private long inWorstGroup;

  FailedRequests(boolean manyGroups) {
    this.manyGroups = manyGroups;
  }

  void add(Attempt attempt) {
    count++;
    Hash group = attempt.prefix();
    if (manyGroups && group != null && byGroup.size() < MOST_GROUPS) {
      inWorstGroup = Math.max(inWorstGroup, byGroup.merge(group, 1, Integer::sum));
    }
  }

  long count() {
    return count;
  }

  boolean reach(int threshold) {
    return count >= threshold && count - inWorstGroup >= threshold / SPREAD
        || count >= (long) threshold * ONE_GROUP_FACTOR;
  }
}
