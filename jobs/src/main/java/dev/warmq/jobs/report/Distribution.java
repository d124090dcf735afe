package dev.warmq.jobs.report;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** Whole numbers, such as milliseconds or tokens, kept to two significant digits. */
final class Distribution implements Serializable {
  /** Each bin of a latency chart ends this many times later than the one before. */
  static final double BIN_GROWTH = 1.25;

  private static final long serialVersionUID = 1L;
  private static final long HIGHEST = 100_000_000;

  private final Histogram values = new Histogram(HIGHEST, 2);

  void add(long value) {
    values.recordValue(Math.max(0, Math.min(HIGHEST, value)));
  }

  void merge(Distribution other) {
    values.add(other.values);
  }

  long count() {
    return values.getTotalCount();
  }

  long percentile(double percent) {
    return values.getValueAtPercentile(percent);
  }

  Summary.Latency asLatency() {
    List<Summary.Bin> bins = new ArrayList<>();
    for (HistogramIterationValue bin : values.logarithmicBucketValues(4, BIN_GROWTH)) {
      if (bin.getCountAddedInThisIterationStep() > 0) {
        bins.add(new Summary.Bin(bin.getValueIteratedTo(), bin.getCountAddedInThisIterationStep()));
      }
    }
    return new Summary.Latency(count(), percentile(50), percentile(95), percentile(99), bins);
  }
}
