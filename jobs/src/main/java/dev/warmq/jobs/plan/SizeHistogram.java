package dev.warmq.jobs.plan;

import java.io.Serializable;
import java.util.Arrays;

/** Sizes in bytes. The count, total and maximum are exact, and quantiles are within 1%. */
public final class SizeHistogram implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int BITS = 7;

  private long[] counts = {};
  private long count;
  private long total;
  private long max;

  SizeHistogram() {}

  void add(long size) {
    int bucket = Buckets.indexOf(size, BITS);
    growTo(bucket + 1);
    counts[bucket]++;
    count++;
    total += size;
    max = Math.max(max, size);
  }

  SizeHistogram merge(SizeHistogram other) {
    growTo(other.counts.length);
    for (int i = 0; i < other.counts.length; i++) {
      counts[i] += other.counts[i];
    }
    count += other.count;
    total += other.total;
    max = Math.max(max, other.max);
    return this;
  }

  public long count() {
    return count;
  }

  public long total() {
    return total;
  }

  public long max() {
    return max;
  }

  /** The least size that the given share of all sizes does not exceed: 0.5 gives the median. */
  public long quantile(double share) {
    long wanted = Math.max(1, (long) Math.ceil(share * count));
    long seen = 0;
    for (int i = 0; i < counts.length; i++) {
      seen += counts[i];
      if (seen >= wanted) {
        return Math.min(max, Buckets.largestIn(i, BITS));
      }
    }
    return max;
  }

  private void growTo(int length) {
    if (counts.length < length) {
      counts = Arrays.copyOf(counts, length);
    }
  }
}
