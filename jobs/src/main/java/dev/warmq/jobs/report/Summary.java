package dev.warmq.jobs.report;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run, as {@code summary.json} has it. Calls, tokens and costs are this run's own, and come
 * from recorded usage; rows are those of the whole input.
 *
 * @param calls HTTP attempts, whatever their outcome
 * @param cachedShare the part of all prompt tokens that was read from the cache
 * @param ceiling the cached share that a perfect cache gives the requests that the run had to send
 * @param uncachedCostUsd what the same calls would have cost without a cache
 * @param resumed whether the run went on with work that an earlier one left unfinished
 * @param stopReason why the run stopped early, if it did
 * @param outcomes calls by the {@code outcome} of {@code calls/}
 * @param costByKind {@code costUsd}, divided by kind of token in the proportions of the prices
 * @param regionHashes the hash of each static region of the prompt
 */
public record Summary(
    int formatVersion,
    String job,
    String runId,
    String provider,
    String model,
    String identity,
    String promptVersion,
    boolean simulated,
    Instant startedAt,
    Instant endedAt,
    long calls,
    BigDecimal costUsd,
    double cachedShare,
    @Nullable Double ceiling,
    BigDecimal uncachedCostUsd,
    @Nullable BigDecimal plannedCostUsd,
    boolean resumed,
    @Nullable String stopReason,
    Rows rows,
    Budget budget,
    Unknown unknown,
    Map<String, Long> outcomes,
    Tokens tokens,
    Map<String, BigDecimal> costByKind,
    Cache cache,
    Calibration calibration,
    List<Alert> alerts,
    List<Failures> failures,
    List<String> notes,
    Map<String, Object> prices,
    Map<String, String> regionHashes,
    Latency hitLatency,
    Latency missLatency,
    List<Prefix> costliestPrefixes,
    List<Interval> timeline) {

  public static final int FORMAT_VERSION = 1;

  /** Insists on what later runs read, so that a damaged file is refused as a whole. */
  public Summary {
    requireNonNull(runId);
    requireNonNull(provider);
    requireNonNull(model);
    requireNonNull(identity);
    requireNonNull(promptVersion);
    requireNonNull(startedAt);
    requireNonNull(costUsd);
    requireNonNull(uncachedCostUsd);
    requireNonNull(rows);
    requireNonNull(tokens);
    requireNonNull(cache);
    requireNonNull(calibration);
    requireNonNull(failures);
    requireNonNull(regionHashes);
    outcomes.values().forEach(count -> requireNonNull(count));
  }

  /** The requests that this run got a valid answer to. */
  public long answers() {
    return outcomes.getOrDefault("ok", 0L);
  }

  /** Negative when writes to the cache cost more than its reads saved. */
  public BigDecimal savedUsd() {
    return uncachedCostUsd.subtract(costUsd);
  }

  /** Whether the job made one of the alerts fatal. */
  public boolean failedCheck() {
    return alerts.stream().anyMatch(Alert::fatal);
  }

  /**
   * The rows of the input.
   *
   * @param answeredEarlier rows that have an answer from an earlier run
   * @param earlierCostUsd what those answers cost then
   * @param repeats rows that needed no call because an equal row was sent
   */
  public record Rows(
      long total,
      long ok,
      long failed,
      long pending,
      long answeredEarlier,
      BigDecimal earlierCostUsd,
      long repeats) {}

  /** The cap on a run together with its resumptions, and what they have been charged. */
  public record Budget(@Nullable BigDecimal limitUsd, BigDecimal spentUsd) {}

  /** Calls that may have been billed, but gave no usage. They are no part of the cost. */
  public record Unknown(long calls, BigDecimal worstCaseUsd) {}

  /** {@code input} includes {@code cached} and {@code written}; {@code output}, the reasoning. */
  public record Tokens(
      long input, long cached, long written, long writtenLong, long output, long reasoning) {}

  /**
   * How the provider's cache did.
   *
   * @param reported whether any reply said anything about the cache
   * @param misses calls by the cause of their miss
   * @param tailTokens the tokens of an average hit that were neither read nor written
   */
  public record Cache(boolean reported, long hits, Map<String, Long> misses, double tailTokens) {}

  /** What later estimates learn from the calls that came back with usage; zero if none did. */
  public record Calibration(
      long calls,
      long promptBytes,
      double bytesPerToken,
      double meanOutputTokens,
      long p95OutputTokens,
      long maxOutputTokens) {}

  /** A broken alert rule, named by its key in the job file. */
  public record Alert(String kind, String message, boolean fatal) {}

  /** The rows that failed for one cause. */
  public record Failures(String cause, long rows, List<Example> examples) {}

  /** One failed row, by its id. */
  public record Example(String row, String error) {}

  /** Percentiles, to about 1%, and the bins that hold a call. */
  public record Latency(long calls, long p50Ms, long p95Ms, long p99Ms, List<Bin> bins) {}

  /** The calls that took longer than the bin before allows, and at most this long. */
  public record Bin(long upToMs, long calls) {}

  /**
   * One group of calls.
   *
   * @param exact false when the run had too many groups to count each; the figures are then at
   *     least these
   */
  public record Prefix(
      String prefixHash, long calls, BigDecimal costUsd, double cachedShare, boolean exact) {}

  /** The calls that started in one stretch of time. */
  public record Interval(
      Instant from,
      Instant to,
      long calls,
      long inputTokens,
      long cachedTokens,
      BigDecimal costUsd,
      BigDecimal uncachedCostUsd) {}
}
