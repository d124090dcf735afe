package dev.warmq.jobs.order;

import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/**
 * How large each prefix's group is and how often each segment occurs in it, as a count-min sketch
 * of fixed size. A count may be too high, but it is the same for any partitioning.
 */
record Census(int[] counts) {
  private static final int COUNTERS = 1 << 20;
  private static final int LATER_SPANS = COUNTERS;

  static Census of(JavaRDD<SegmentPath> paths) {
    return new Census(
        paths
            .mapPartitions(
                partition -> {
                  Census census = new Census(new int[COUNTERS + 1]);
                  partition.forEachRemaining(census::add);
                  return List.of(census.counts).iterator();
                })
            .treeReduce(Census::sum, 3));
  }

  /** The segments in all the paths that have this prefix. */
  int segments(long prefix) {
    return count(prefix);
  }

  int uses(long prefix, long id) {
    return count(SegmentPath.mix(prefix, id));
  }

  boolean sawLaterSpans() {
    return counts[LATER_SPANS] > 0;
  }

  private void add(SegmentPath path) {
    long prefix = path.prefix();
    add(prefix, path.length());
    for (int i = 0; i < path.spanLength(); i++) {
      add(SegmentPath.mix(prefix, path.id(i)), 1);
    }
    if (path.hasLaterSpan()) {
      counts[LATER_SPANS] = 1;
    }
  }

  private void add(long hash, int amount) {
    counts[first(hash)] = saturatedSum(counts[first(hash)], amount);
    counts[second(hash)] = saturatedSum(counts[second(hash)], amount);
  }

  private int count(long hash) {
    return Math.min(counts[first(hash)], counts[second(hash)]);
  }

  private static int first(long hash) {
    return (int) hash & (COUNTERS - 1);
  }

  private static int second(long hash) {
    return first(hash >>> Integer.SIZE);
  }

  private static int[] sum(int[] into, int[] other) {
    for (int i = 0; i < into.length; i++) {
      into[i] = saturatedSum(into[i], other[i]);
    }
    return into;
  }

  private static int saturatedSum(int one, int other) {
    return (int) Math.min(Integer.MAX_VALUE, (long) one + other);
  }
}
