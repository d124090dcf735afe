package dev.warmq.client.schedule;

/**
 * Learns the reuse distance, in bytes, that a cache survives. It widens quickly until a miss shows
 * an edge, steps back to what hits have proven, and from then on probes at growing intervals, since
 * other traffic comes and goes.
 */
final class EvictionWindow {
  private static final double NO_EDGE = Double.POSITIVE_INFINITY;
  private static final double OPENING_GROWTH = 4;

  // Our count of the bytes in a cache is rough, so near an edge a hit proves a little less.
  private static final double MARGIN = 0.9;
  private static final double FIRST_STEP = 0.1;
  private static final int LEAST_PATIENCE = 8;
  private static final int MOST_PATIENCE = 512;

  private double proven;
  private double edge = NO_EDGE;
  private double limit;
  private double step = FIRST_STEP;
  private int patience = LEAST_PATIENCE;
  private int hits;
  private boolean probing;

  double limit() {
    return edge == NO_EDGE ? proven * OPENING_GROWTH : limit;
  }

  boolean isProven(long distance) {
    return distance <= (edge == NO_EDGE ? proven : proven * MARGIN);
  }

  /** Sending to such an entry would write it again, and push out another. */
  boolean isEvicted(long distance) {
    return edge != NO_EDGE && distance > Math.max(proven, limit);
  }

  void hit(long distance) {
    proven = Math.max(proven, distance);
    if (edge == NO_EDGE) {
      return;
    }
    limit = Math.max(limit, proven * MARGIN);
    if (proven > edge) {
      patience = LEAST_PATIENCE;
      step = Math.min(1, step * 2);
      edge = proven * (1 + step);
    }
    if (++hits >= patience) {
      hits = 0;
      probing = true;
      limit = Math.min(limit * (1 + step), proven * OPENING_GROWTH);
    }
  }

  void missed(long distance) {
    if (probing) {
      patience = Math.min(MOST_PATIENCE, patience * 4);
    }
    limit = Math.max(proven * MARGIN, Math.min(limit(), distance) / 2);
    edge = Math.max(proven, Math.min(edge, distance));
    step = FIRST_STEP;
    probing = false;
    hits = 0;
  }
}
