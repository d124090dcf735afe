package dev.warmq.jobs.compare;

import dev.warmq.jobs.report.Summary;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One provider, as {@code compare.json} has it. Calls, tokens and costs cover every attempt at the
 * compared requests, at what it cost when it was made. A figure is null when nothing backs it.
 *
 * @param file the provider file's path from the job's folder
 * @param newCostUsd the part of {@code costUsd} that was spent just now
 * @param simulatorBillUsd what a simulated provider's own books say was spent just now
 * @param projectedCostUsd what all {@code inputRows} would cost
 * @param agreement the share of equal answers, over the rows shared with each other provider
 * @param accuracy the share of {@code gradedRows} that have the expected answer
 * @param unclearRows answered rows whose expected value fits no one field; any voids the accuracy
 */
public record Entry(
    String provider,
    String file,
    String model,
    String tier,
    boolean simulated,
    String runId,
    BigDecimal costUsd,
    BigDecimal newCostUsd,
    @Nullable BigDecimal simulatorBillUsd,
    BigDecimal uncachedCostUsd,
    @Nullable BigDecimal costPerThousandValidRowsUsd,
    @Nullable BigDecimal projectedCostUsd,
    double cachedShare,
    long calls,
    long newCalls,
    Summary.Unknown unknown,
    Summary.Tokens tokens,
    @Nullable Latency latency,
    long inputRows,
    Rows rows,
    Map<String, Long> failures,
    @Nullable Double agreement,
    Map<String, Double> agreementWith,
    @Nullable Double accuracy,
    long gradedRows,
    long unclearRows,
    @Nullable String stopReason,
    List<Summary.Alert> alerts) {

  /** The compared rows. Those {@code reused} were answered before this comparison. */
  public record Rows(long total, long ok, long failed, long pending, long reused) {}

  /** Of the calls that came back with usage, to about 1%. */
  public record Latency(long p50Ms, long p95Ms, long p99Ms) {}
}
