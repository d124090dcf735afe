package dev.warmq.client.schedule;

/**
 * Learns the reuse distance, in bytes, that a cache survives. It widens quickly until a miss, steps
 * back to what hits have proven, and from then on probes at growing intervals, since other traffic
 * comes and goes.
 */
final class EvictionWindow {
  private static final double NO_EDGE = Double.POSITIVE_INFINITY;
  private static final double OPENING_GROWTH = 4;
  private static final double BACK_OFF = 0.8;
  private static final double FIRST_STEP = 0.08;
  private static final int LEAST_PATIENCE = 8;
  private static final int MOST_PATIENCE = 512;

  private double proven;
  private double limit;
  private double missedAt = NO_EDGE;
  private double step = FIRST_STEP;
  private int patience = LEAST_PATIENCE;
  private int hits;

  double limit() {
    return missedAt == NO_EDGE ? proven * OPENING_GROWTH : limit;
  }

  boolean isProven(long distance) {
    return distance <= proven;
  }

  boolean isEvicted(long distance) {
    return distance >= Math.max(missedAt, limit / BACK_OFF);
  }

  void hit(long distance) {
    proven = Math.max(proven, distance);
    if (missedAt == NO_EDGE) {
      return;
    }
    limit = Math.max(limit, proven);
    if (proven > missedAt) {
      patience = LEAST_PATIENCE;
      step = Math.min(1, step * 2);
      missedAt = proven * (1 + step) / BACK_OFF;
    }
    if (++hits >= patience) {
      hits = 0;
      limit = Math.min(limit * (1 + step), proven * OPENING_GROWTH);
    }
  }

  void missed(long distance) {
    boolean probed = missedAt != NO_EDGE && hits < patience && limit > proven;
    if (probed) {
      patience = Math.min(MOST_PATIENCE, patience * 2);
    }
    limit = Math.max(proven, Math.min(limit(), distance) * BACK_OFF);
    missedAt = Math.min(missedAt, distance);
    step = FIRST_STEP;
    hits = 0;
  }
}
