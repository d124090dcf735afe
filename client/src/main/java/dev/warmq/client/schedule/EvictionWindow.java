package dev.warmq.client.schedule;

/**
 * Learns the reuse distance, in bytes, that a cache survives. It widens quickly until a miss shows
 * an edge, steps back, and from then on probes at growing intervals, since other traffic comes and
 * goes. Our count of the distance errs on the high side, so near an edge one hit proves little.
 */
final class EvictionWindow {
  private static final double NO_EDGE = Double.POSITIVE_INFINITY;
  private static final double OPENING_GROWTH = 4;
  private static final double OPENING_LEEWAY = 1.5;
  private static final double FIRST_BACK_OFF = 0.6;
  private static final double BACK_OFF = 0.85;
  private static final double STEP = 1.1;
  private static final int HITS_TO_PROVE = 8;
  private static final int LEAST_PATIENCE = 12;
  private static final int MOST_PATIENCE = 512;

  private double edge = NO_EDGE;
  private double safe;
  private double limit;
  private int patience = LEAST_PATIENCE;
  private int nextProbe;
  private int narrowings;
  private int hits;
  private int hitsBeyond;
  private double sumBeyond;

  /**
   * Whether an entry's readers may all go at once. After one scout they get some leeway, or they
   * would go one at a time for as long as the window widens.
   */
  boolean isSafe(long distance, long scoutedAt) {
    return distance <= (scoutedAt > 0 ? afterScout(scoutedAt) : safe);
  }

  /** The distance within which to keep an entry. */
  double limit(long scoutedAt) {
    return scoutedAt > 0 ? Math.min(limit, afterScout(scoutedAt)) : limit;
  }

  boolean hasEdge() {
    return edge != NO_EDGE;
  }

  /** Tells misses that call for a step back from those that the last step has answered. */
  int narrowings() {
    return narrowings;
  }

  /** Sending to such an entry would write it again, and push out another. */
  boolean isEvicted(long distance) {
    return hasEdge() && distance > limit * STEP * STEP;
  }

  void hit(long distance) {
    if (!hasEdge()) {
      safe = Math.max(safe, distance);
      limit = safe * OPENING_GROWTH;
      return;
    }
    if (distance > safe) {
      sumBeyond += Math.min(distance, limit);
      if (++hitsBeyond == HITS_TO_PROVE) {
        safe = Math.max(safe, sumBeyond / hitsBeyond);
        forgetHitsBeyond();
      }
    }
    // Each probe that holds makes it likelier that the cache has grown.
    if (++hits >= nextProbe) {
      hits = 0;
      nextProbe = Math.max(LEAST_PATIENCE, nextProbe / 3);
      limit = Math.max(limit, Math.min(limit * STEP, safe * 2));
    }
  }

  void missed(long distance) {
    boolean first = !hasEdge();
    if (!first && distance > limit * STEP) {
      return; // Left over from before the last step back.
    }
    edge = first ? distance : Math.max(Math.min(distance, limit), limit * BACK_OFF);
    limit = edge * (first ? FIRST_BACK_OFF : BACK_OFF);
    safe = Math.min(first ? safe / 2 : safe, limit);
    patience = Math.min(MOST_PATIENCE, patience * 3);
    nextProbe = patience;
    narrowings++;
    hits = 0;
    forgetHitsBeyond();
  }

  private double afterScout(long scoutedAt) {
    return hasEdge()
        ? Math.max(safe, scoutedAt * STEP)
        : Math.max(safe, scoutedAt) * OPENING_LEEWAY;
  }

  private void forgetHitsBeyond() {
    hitsBeyond = 0;
    sumBeyond = 0;
  }
}
