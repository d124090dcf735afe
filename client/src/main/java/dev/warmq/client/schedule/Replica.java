package dev.warmq.client.schedule;

import dev.warmq.client.call.Cause;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One base URL's health. A replica that keeps failing rests, and comes back with a cold cache. */
final class Replica {
  private static final int FAILURES_TO_REST = 4;
  private static final long FIRST_REST = Duration.ofSeconds(2).toNanos();
  private static final long LONGEST_REST = Duration.ofMinutes(2).toNanos();

  private Lane lane;
  private int failures;
  private long nextRest = FIRST_REST;
  private long upAt;

  Replica(Lane lane) {
    this.lane = lane;
  }

  Lane lane() {
    return lane;
  }

  boolean isUp(long now) {
    return now >= upAt;
  }

  /** Notes how a call ended, and returns whether the replica now looks dead. */
  boolean isFailing(@Nullable Cause cause) {
    if (cause != null && cause.isOutage()) {
      return ++failures >= FAILURES_TO_REST;
    }
    failures = 0;
    nextRest = FIRST_REST;
    return false;
  }

  void rest(Lane afterwards, long now) {
    lane = afterwards;
    upAt = now + nextRest;
    nextRest = Math.min(LONGEST_REST, nextRest * 2);
  }
}
