package dev.warmq.jobs.estimate;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.plan.TreeStats;
import dev.warmq.jobs.report.Forecast;
import dev.warmq.jobs.report.Summary;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;

/**
 * Prices a prefix tree, with the token ratio and answer length of earlier runs if there are any.
 */
public final class Estimator {
  private static final double USUAL_BYTES_PER_TOKEN = 4;
  private static final int USUAL_OUTPUT_TOKENS = 200;

  private Estimator() {}

  /** {@code earlier} is oldest first. */
  public static Forecast forecast(Job job, TreeStats tree, List<Summary> earlier) {
    Provider provider = job.provider();
    double bytesPerToken = USUAL_BYTES_PER_TOKEN;
    double output = Math.min(USUAL_OUTPUT_TOKENS, job.prompt().maxOutputTokens());
    for (Summary run : earlier) {
      if (run.model().equals(provider.model()) && run.calibration().calls() > 0) {
        bytesPerToken = run.calibration().bytesPerToken();
        output = run.calibration().meanOutputTokens();
      }
    }
    boolean caches = provider.cache().mode() != CacheTerms.Mode.NONE;
    TreeStats.CacheUse use =
        tree.perfectCache(bytesPerToken, caches ? provider.cache().minTokens() : Integer.MAX_VALUE);
    double bytesPerCallToken = bytesPerToken * Math.max(1, tree.requests());
    Usage meanCall =
        Usage.of(
            (long) (tree.bytes() / bytesPerCallToken),
            (long) (use.readBytes() / bytesPerCallToken),
            (long) (use.writtenBytes() / bytesPerCallToken),
            Math.round(output));
    BigDecimal cost =
        provider.cost(meanCall, Instant.now()).multiply(BigDecimal.valueOf(tree.requests()));
    double cachedShare = (double) use.readBytes() / Math.max(1, tree.bytes());
    return new Forecast(tree.requests(), cost, cachedShare, bytesPerToken, output);
  }
}
