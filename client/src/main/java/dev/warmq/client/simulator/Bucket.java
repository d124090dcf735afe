package dev.warmq.client.simulator;

import java.time.Duration;
import java.util.Map;

/** A token bucket that starts full and can go into debt. */
final class Bucket {
  static final long NO_LIMIT = 1L << 50;

  private final long perMinute;
  private final double perNano;
  private final double capacity;
  private double level;
  private long filledAt;

  Bucket(long perMinute, Duration burst, long now) {
    this.perMinute = perMinute;
    perNano = perMinute / 60e9;
    capacity = Math.max(1, perNano * burst.toNanos());
    level = capacity;
    filledAt = now;
  }

  /** Nanoseconds until the amount is there. One that could never fit needs a full bucket. */
  long waitFor(long amount, long now) {
    level = Math.min(capacity, level + Math.max(0, now - filledAt) * perNano);
    filledAt = Math.max(filledAt, now);
    double missing = Math.min(amount, capacity) - level;
    return missing < 1e-6 ? 0 : (long) Math.ceil(missing / perNano);
  }

  void take(long amount) {
    level -= amount;
  }

  /** Adds the headers named by the pattern, with "limit" and "remaining" for its {@code %s}. */
  void describe(String pattern, Map<String, String> headers) {
    if (perMinute != NO_LIMIT) {
      headers.put(pattern.replace("%s", "limit"), Long.toString(perMinute));
      headers.put(pattern.replace("%s", "remaining"), Long.toString(Math.max(0, (long) level)));
    }
  }
}
