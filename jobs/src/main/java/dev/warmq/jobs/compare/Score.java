package dev.warmq.jobs.compare;

import dev.warmq.jobs.compare.Answers.Grade;
import dev.warmq.jobs.output.ResultRow.Status;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One provider's marks, added up. */
final class Score implements Serializable {
  private static final long serialVersionUID = 1L;

  private final long[] statuses = new long[Status.values().length];
  private final long[] grades = new long[Grade.values().length];
  private final long[] bothAnswered;
  private final long[] agreed;
  private final TreeMap<String, Long> failures = new TreeMap<>();
  private long reused;
  private long finishedRequests;
  private long finishedBytes;

  Score(int providers) {
    bothAnswered = new long[providers];
    agreed = new long[providers];
  }

  /** {@code row} has every provider's mark for the same row. */
  void add(Mark own, List<Mark> row) {
    statuses[own.status().ordinal()]++;
    grades[own.grade().ordinal()]++;
    reused += own.reused() ? 1 : 0;
    if (own.promptBytes() >= 0) {
      finishedRequests++;
      finishedBytes += own.promptBytes();
    }
    if (own.status() == Status.FAILED) {
      failures.merge(own.cause(), 1L, Long::sum);
    }
    for (Mark other : row) {
      if (own.status() == Status.OK && other.status() == Status.OK) {
        bothAnswered[other.provider()]++;
        agreed[other.provider()] += own.answer().equals(other.answer()) ? 1 : 0;
      }
    }
  }

  void merge(Score other) {
    addTo(statuses, other.statuses);
    addTo(grades, other.grades);
    addTo(bothAnswered, other.bothAnswered);
    addTo(agreed, other.agreed);
    other.failures.forEach((cause, rows) -> failures.merge(cause, rows, Long::sum));
    reused += other.reused;
    finishedRequests += other.finishedRequests;
    finishedBytes += other.finishedBytes;
  }

  Entry.Rows rows() {
    return new Entry.Rows(
        Arrays.stream(statuses).sum(),
        statuses[Status.OK.ordinal()],
        statuses[Status.FAILED.ordinal()],
        statuses[Status.PENDING.ordinal()],
        reused);
  }

  long graded(Grade grade) {
    return grades[grade.ordinal()];
  }

  long bothAnswered(int other) {
    return bothAnswered[other];
  }

  long agreed(int other) {
    return agreed[other];
  }

  Map<String, Long> failures() {
    return failures;
  }

  long finishedRequests() {
    return finishedRequests;
  }

  long finishedBytes() {
    return finishedBytes;
  }

  private static void addTo(long[] sums, long[] more) {
    Arrays.setAll(sums, i -> sums[i] + more[i]);
  }
}
