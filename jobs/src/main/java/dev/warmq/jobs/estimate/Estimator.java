package dev.warmq.jobs.estimate;

import dev.warmq.client.dialect.Dialects;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.PriceRules;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.plan.TreeStats;
import dev.warmq.jobs.report.Forecast;
import dev.warmq.jobs.report.Summary;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts a bill and a duration on a prefix tree. */
public final class Estimator {
  // A hosted model's pace, until a run has timed the real one.
  private static final double USUAL_OVERHEAD_SECONDS = 0.5;
  private static final double USUAL_INPUT_TOKENS_PER_SECOND = 20_000;
  private static final double USUAL_OUTPUT_TOKENS_PER_SECOND = 70;

  private static final int PACE_ROUNDS = 4;

  private final Provider provider;
  private final int maxOutputTokens;
  private final Experience experience;
  private final double bytesPerToken;
  private final Reads reads;
  private final Instant now = Instant.now();

  /** {@code earlier} may hold runs on any provider, in any order. */
  public Estimator(Job job, List<Summary> earlier) {
    provider = job.provider();
    maxOutputTokens = job.prompt().maxOutputTokens();
    experience = new Experience(job, earlier);
    bytesPerToken = experience.bytesPerToken();
    reads = new Reads(job, experience);
  }

  public static Forecast forecast(Job job, TreeStats tree, List<Summary> earlier) {
    return new Estimator(job, earlier).forecast(tree);
  }

  public Forecast forecast(TreeStats tree) {
    Estimate estimate = ordered(tree);
    return new Forecast(
        tree.requests(),
        new BigDecimal(estimate.costUsd(), MathContext.DECIMAL32),
        estimate.cachedShare(),
        bytesPerToken,
        experience.outputTokens());
  }

  public Experience experience() {
    return experience;
  }

  /** About the shortest prefix that the provider caches; infinite if it caches none. */
  public double minimumBytes() {
    return reads.minimumBytes();
  }

  /** As warmq sends it. */
  public Estimate ordered(TreeStats tree) {
    return estimate(reads.expected(tree, provider.tier()), tree);
  }

  public Estimate uncached(TreeStats tree) {
    Traffic plain = reads.perfect(tree).uncached();
    Estimate estimate = estimate(plain, tree);
    double cost = cost(plain, provider.tier(), longShare(tree), false);
    return new Estimate(cost, 0, estimate.duration(), estimate.limit());
  }

  /** With the same breakpoints, but in a random order. */
  public Estimate asArrived(TreeStats tree) {
    Traffic ordered = reads.expected(tree, provider.tier());
    Estimate estimate = estimate(ordered, tree);
    // Misses slow the run down, which lets more entries expire.
    for (int round = 0; round < PACE_ROUNDS; round++) {
      double expired = reads.expiredShare(tree, estimate.duration());
      estimate = estimate(ordered.reading(ordered.readBytes() * (1 - expired)), tree);
    }
    return estimate;
  }

  /** One for each tier that the provider has a price for, standard first. */
  public List<TierEstimate> tiers(TreeStats tree) {
    Traffic planned = reads.expected(tree, Tier.STANDARD);
    double longShare = longShare(tree);
    return provider.tiers().stream()
        .map(
            tier -> {
              Traffic traffic = reads.expected(tree, tier);
              return new TierEstimate(
                  tier,
                  cost(traffic, tier, longShare),
                  traffic.cachedShare(),
                  planned.readBytes() == 0 ? 1 : traffic.readBytes() / planned.readBytes(),
                  experience.hits(tier).isPresent(),
                  cost(planned, tier, longShare));
            })
        .toList();
  }

  /** For another layout of the prompt, given what a perfect cache would make of it. */
  public Estimate whatIf(Traffic perfect) {
    return estimate(reads.assumed(perfect, provider.tier()), isLong(meanBytes(perfect)) ? 1 : 0);
  }

  /** What a tree would cost if all its prompts were read from the cache, which no layout beats. */
  public double floorUsd(TreeStats tree) {
    return cost(reads.perfect(tree).reading(tree.bytes()), provider.tier(), longShare(tree));
  }

  private Estimate estimate(Traffic traffic, TreeStats tree) {
    return estimate(traffic, longShare(tree));
  }

  private Estimate estimate(Traffic traffic, double longShare) {
    Map.Entry<String, Double> tightest =
        Collections.max(secondsByLimit(traffic).entrySet(), Map.Entry.comparingByValue());
    return new Estimate(
        cost(traffic, provider.tier(), longShare),
        traffic.cachedShare(),
        Duration.ofMillis(Math.round(1000 * tightest.getValue())),
        tightest.getKey());
  }

  private double cost(Traffic traffic, Tier tier, double longShare) {
    return cost(traffic, tier, longShare, writesUnasked(traffic));
  }

  /**
   * Without breakpoints, a provider that charges for writes makes them of all that it reads anew.
   */
  private boolean writesUnasked(Traffic traffic) {
    return Dialects.of(provider).writesUnasked()
        && meanBytes(traffic) >= provider.cache().minTokens() * bytesPerToken;
  }

  private double cost(Traffic traffic, Tier tier, double longShare, boolean writesUnasked) {
    return (1 - longShare) * costAtLength(traffic, tier, 0, writesUnasked)
        + longShare * costAtLength(traffic, tier, Long.MAX_VALUE, writesUnasked);
  }

  /** At the prices of a prompt with so many tokens. */
  private double costAtLength(Traffic traffic, Tier tier, long tokens, boolean writesUnasked) {
    Prices prices = provider.priceRules().apply(provider.prices(), tier, tokens, now);
    double input = prices.input().doubleValue();
    double prompts =
        traffic.bytes() * input + traffic.readBytes() * (prices.cacheRead().doubleValue() - input);
    if (provider.cache().mode() == CacheTerms.Mode.EXPLICIT) {
      double longWrite = prices.cacheWriteLong().doubleValue();
      double write = provider.cache().alwaysLong() ? longWrite : prices.cacheWrite().doubleValue();
      prompts += traffic.writtenBytes() * ((reads.writesLong(tier) ? longWrite : write) - input);
      prompts += traffic.missedBytes() * (write - input);
    } else if (writesUnasked) {
      prompts +=
          (traffic.bytes() - traffic.readBytes()) * (prices.cacheWrite().doubleValue() - input);
    }
    double answers = traffic.calls() * experience.outputTokens() * prices.output().doubleValue();
    return (prompts / bytesPerToken + answers) * experience.billedCallsPerRequest() / 1e6;
  }

  /** The part of all prompt text that is in calls long enough for a surcharge. */
  private double longShare(TreeStats tree) {
    if (tree.bytes() == 0) {
      return 0;
    }
    double underLongForks =
        tree.forks().stream()
            .filter(forks -> isLong(forks.meanPrefixBytes()))
            .mapToDouble(forks -> forks.readBytes() + forks.writtenBytes())
            .sum();
    return underLongForks == 0 && isLong((double) tree.bytes() / tree.requests())
        ? 1
        : underLongForks / tree.bytes();
  }

  private boolean isLong(double bytes) {
    PriceRules.LongContext rule = provider.priceRules().longContext();
    return rule != null && bytes / bytesPerToken > rule.aboveTokens();
  }

  private static double meanBytes(Traffic traffic) {
    return traffic.bytes() / Math.max(1, traffic.calls());
  }

  private Map<String, Double> secondsByLimit(Traffic traffic) {
    Limits limits = provider.limits();
    double calls = traffic.calls() * experience.billedCallsPerRequest();
    double meanTokens = meanBytes(traffic) / bytesPerToken;
    double unreadTokens = meanTokens * (1 - traffic.cachedShare());
    double latency =
        experience
            .secondsPerCall()
            .orElse(
                USUAL_OVERHEAD_SECONDS
                    + unreadTokens / USUAL_INPUT_TOKENS_PER_SECOND
                    + experience.outputTokens() / USUAL_OUTPUT_TOKENS_PER_SECOND);
    double countedTokens =
        (limits.countCachedTokens() ? meanTokens : unreadTokens)
            + (limits.countOutputCap() ? maxOutputTokens : 0);
    Map<String, Double> seconds = new LinkedHashMap<>();
    seconds.put("concurrency", Math.ceil(calls / limits.concurrency()) * latency);
    seconds.put("requests_per_minute", seconds(calls, limits.requestsPerMinute()));
    seconds.put(
        "input_tokens_per_minute", seconds(calls * countedTokens, limits.inputTokensPerMinute()));
    seconds.put(
        "output_tokens_per_minute",
        seconds(calls * experience.outputTokens(), limits.outputTokensPerMinute()));
    return seconds;
  }

  private static double seconds(double amount, @Nullable Long perMinute) {
    return perMinute == null ? 0 : 60 * amount / perMinute;
  }
}
