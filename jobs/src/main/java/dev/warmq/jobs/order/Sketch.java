package dev.warmq.jobs.order;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/**
 * A count-min sketch: counts by hash in fixed space. A count may be too high, but it is the same
 * for any partitioning. The slots of one hash are neighbours in memory.
 */
record Sketch(int[] counters) {
  /** Adds what one path has to say. */
  interface Counter extends Serializable {
    void count(SegmentPath path, Sketch into);
  }

  /** Runs one Spark job. {@code width} is a power of two. */
  static Sketch of(JavaRDD<SegmentPath> paths, int width, Counter counter) {
    return new Sketch(
        paths
            .mapPartitions(
                partition -> {
                  Sketch sketch = new Sketch(new int[width]);
                  partition.forEachRemaining(path -> counter.count(path, sketch));
                  return List.of(sketch.counters).iterator();
                })
            .treeReduce(Sketch::sum, 3));
  }

  void add(long hash, int slot, int amount) {
    counters[first(hash, slot)] = saturatedSum(counters[first(hash, slot)], amount);
    counters[second(hash, slot)] = saturatedSum(counters[second(hash, slot)], amount);
  }

  int count(long hash, int slot) {
    return Math.min(counters[first(hash, slot)], counters[second(hash, slot)]);
  }

  /** No count is higher. */
  int highest() {
    return Arrays.stream(counters).max().orElse(0);
  }

  private int first(long hash, int slot) {
    return ((int) hash + slot) & (counters.length - 1);
  }

  private int second(long hash, int slot) {
    return first(hash >>> Integer.SIZE, slot);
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
