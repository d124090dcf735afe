package dev.warmq.jobs.run;

import org.jspecify.annotations.Nullable;

/**
 * What may differ between two runs of one job.
 *
 * @param sample how many requests to buy, in whole prefix groups; null for all
 * @param retryFailed whether to send again what failed for good
 * @param period a new key starts the budget afresh
 * @param takeOver whether to replace the results of a job with another name
 */
public record RunOptions(
    @Nullable Long sample,
    boolean simulate,
    boolean retryFailed,
    @Nullable String period,
    boolean takeOver) {
  public static final RunOptions DEFAULT = new RunOptions(null, false, false, null, false);

  /** Every command draws the same sample, so that one reuses what another bought. */
  public static final long SAMPLE_SEED = 1;
}
