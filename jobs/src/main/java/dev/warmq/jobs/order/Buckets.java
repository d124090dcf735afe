package dev.warmq.jobs.order;

/**
 * Splits a path's group, if it does not fit in memory, so that similar paths stay together.
 *
 * <p>A path starts in the bucket of its lead, which is its most valuable segment. That alone
 * scatters a topic over as many buckets as it has leads, so the path then moves to the bucket where
 * most of the other uses of its segments start. A segment too common to fit in one bucket has no
 * say: it is merely written once more for each bucket.
 */
final class Buckets {
  /** A group with more buckets than this would drown its votes in the sketch. */
  private static final int MOST_FOR_A_VOTE = 64;

  private final SegmentPath path;
  private final long prefix;
  private final int count;

  /** By segment of the span; zero for one that has no say. */
  private final int[] uses;

  private final long lead;

  Buckets(SegmentPath path, Sketch census, int pieceSegments) {
    this.path = path;
    prefix = path.prefix();
    // Half full on average, since buckets are uneven.
    int bucketSegments = pieceSegments / 2;
    int segments = census.count(prefix, 0);
    count = segments <= pieceSegments ? 1 : segments / bucketSegments + 1;
    uses = new int[count == 1 ? 0 : path.spanLength()];
    for (int i = 0; i < uses.length; i++) {
      int counted = census.count(key(i), 0);
      uses[i] = counted > 1 && counted <= bucketSegments / path.length() ? counted : 0;
    }
    lead = findLead();
  }

  /** Counts the segments of the path's group, and the uses in that group of each in its span. */
  static void countInCensus(SegmentPath path, Sketch census) {
    long prefix = path.prefix();
    census.add(prefix, 0, path.length());
    for (int i = 0; i < path.spanLength(); i++) {
      census.add(SegmentPath.mix(prefix, path.id(i)), 0, 1);
    }
  }

  long lead() {
    return lead;
  }

  void vote(Sketch votes) {
    for (int i = 0; i < uses.length; i++) {
      if (votesWith(i)) {
        votes.add(key(i), start(), 1);
      }
    }
  }

  int elect(Sketch votes) {
    double[] support = new double[Math.min(count, MOST_FOR_A_VOTE)];
    for (int i = 0; i < uses.length; i++) {
      if (votesWith(i)) {
        long key = key(i);
        double weight = (double) path.size(i) / uses[i];
        support[start()] -= weight;
        for (int bucket = 0; bucket < count; bucket++) {
          support[bucket] += weight * votes.count(key, bucket);
        }
      }
    }
    int elected = start();
    double most = 0;
    for (int bucket = 0; bucket < support.length; bucket++) {
      if (support[bucket] > most) {
        elected = bucket;
        most = support[bucket];
      }
    }
    return elected;
  }

  private boolean votesWith(int offset) {
    return count <= MOST_FOR_A_VOTE && uses[offset] > 0;
  }

  private int start() {
    return Math.floorMod(lead, count);
  }

  private long key(int offset) {
    return SegmentPath.mix(prefix, path.id(offset));
  }

  private long findLead() {
    long best = path.spanContent();
    long bestValue = 0;
    for (int i = 0; i < uses.length; i++) {
      long value = (uses[i] - 1L) * path.size(i);
      if (value > bestValue || (value > 0 && value == bestValue && path.id(i) < best)) {
        best = path.id(i);
        bestValue = value;
      }
    }
    return best;
  }
}
