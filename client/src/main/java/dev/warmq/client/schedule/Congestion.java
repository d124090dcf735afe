package dev.warmq.client.schedule;

/**
 * Finds out whether a replica makes new text wait its turn, as one that is bound by prefill does.
 * There a further leader adds no speed, and only keeps every open group waiting longer. The sign is
 * latency that follows the uncached text already in flight, which least squares tells apart from
 * the call's own size and from noise.
 */
final class Congestion {
  private static final double MEMORY = 0.999;
  private static final double FEWEST_CALLS = 8;
  private static final double HEADROOM = 1.25;
  private static final double CONVINCING = 5;
  private static final double LEAST_EXPLAINED = 0.2;

  private static final int AHEAD = 0;
  private static final int OWN = 1;
  private static final int LATENCY = 2;

  private final double[] mean = new double[3];
  private final double[][] spread = new double[3][3];
  private double calls;
  private double enough = Double.POSITIVE_INFINITY;

  /** The uncached bytes in flight beyond which more would only queue. */
  double enough() {
    return enough;
  }

  void served(long freshAhead, long ownFresh, long nanos) {
    double[] before = {freshAhead - mean[AHEAD], ownFresh - mean[OWN], nanos - mean[LATENCY]};
    calls = calls * MEMORY + 1;
    for (int i = 0; i < 3; i++) {
      mean[i] += before[i] / calls;
      for (int j = 0; j < 3; j++) {
        spread[i][j] = spread[i][j] * MEMORY + before[i] * before[j] * (1 - 1 / calls);
      }
    }
    double ahead = apartFromOwn(AHEAD, AHEAD);
    double together = apartFromOwn(AHEAD, LATENCY);
    double explained = together * together / (ahead * apartFromOwn(LATENCY, LATENCY));
    boolean queues =
        calls >= FEWEST_CALLS
            && together > 0
            && explained > LEAST_EXPLAINED
            && explained * (calls - 3) > CONVINCING * CONVINCING * (1 - explained);
    if (!queues) {
      enough = Double.POSITIVE_INFINITY;
      return;
    }
    // Text that takes as long to prefill as an unhindered call takes keeps the replica busy.
    double nanosPerByte = together / ahead;
    double unhindered = Math.max(0, mean[LATENCY] - nanosPerByte * mean[AHEAD]);
    enough = HEADROOM * unhindered / nanosPerByte;
  }

  /** How two measures vary together once the call's own size is allowed for. */
  private double apartFromOwn(int left, int right) {
    double own = spread[OWN][OWN];
    return spread[left][right] - (own > 0 ? spread[left][OWN] * spread[right][OWN] / own : 0);
  }
}
