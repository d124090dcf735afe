package dev.warmq.jobs.output;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.List;

/**
 * What {@code results/} holds, in rows.
 *
 * @param reused rows answered by an earlier run, their repeats included
 * @param repeats rows, of any status, whose request is also that of a row with a lesser id
 * @param reusedCost what the reused answers cost when they were bought, each counted once, in USD
 * @param misfits answered rows with a value that its column in {@code data} cannot hold
 * @param failures the commonest cause first
 */
public record ResultCounts(
    long ok,
    long failed,
    long pending,
    long reused,
    long repeats,
    BigDecimal reusedCost,
    long misfits,
    List<Failures> failures)
    implements Serializable {

  /** The rows that failed for one {@link ResultRow#cause}, with a few examples. */
  public record Failures(String cause, long rows, List<Example> examples) implements Serializable {}

  /** One failed row. Long ids and messages are cut short. */
  public record Example(String id, String message) implements Serializable {}

  public long rows() {
    return ok + failed + pending;
  }
}
