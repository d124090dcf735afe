package dev.warmq.jobs.report;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;

/**
 * Spend over time, in intervals that double in length to stay few. They are aligned to the epoch,
 * so the result does not depend on the order of adding and merging.
 */
final class Timeline implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MOST_INTERVALS = 64;

  private TreeMap<Long, Spend> intervals = new TreeMap<>();

  /** An interval lasts 2 to this power milliseconds. */
  private int scale = 4;

  void add(Instant at, Spend spend) {
    add(at.toEpochMilli(), spend);
  }

  void merge(Timeline other) {
    while (scale < other.scale) {
      widen();
    }
    other.intervals.forEach((index, spend) -> add(index << other.scale, spend));
  }

  List<Summary.Interval> intervals() {
    return intervals.entrySet().stream()
        .map(entry -> interval(entry.getKey(), entry.getValue()))
        .toList();
  }

  private void add(long epochMs, Spend spend) {
    intervals.merge(epochMs >> scale, spend, Spend::plus);
    while (intervals.lastKey() - intervals.firstKey() >= MOST_INTERVALS) {
      widen();
    }
  }

  private void widen() {
    TreeMap<Long, Spend> wider = new TreeMap<>();
    intervals.forEach((index, spend) -> wider.merge(index >> 1, spend, Spend::plus));
    intervals = wider;
    scale++;
  }

  private Summary.Interval interval(long index, Spend spend) {
    return new Summary.Interval(
        Instant.ofEpochMilli(index << scale),
        Instant.ofEpochMilli((index + 1) << scale),
        spend.calls(),
        spend.input(),
        spend.cached(),
        spend.cost(),
        spend.uncachedCost());
  }
}
