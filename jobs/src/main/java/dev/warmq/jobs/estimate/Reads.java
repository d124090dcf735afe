package dev.warmq.jobs.estimate;

import dev.warmq.client.batch.Odds;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Tier;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.plan.TreeStats;
import java.time.Duration;

/** How much a real cache reads: a perfect one's figure, less what is known to fall short of it. */
final class Reads {
  /** An automatic cache stores whole blocks, commonly of 128 tokens, so a read ends this short. */
  private static final double HALF_A_BLOCK_TOKENS = 64;

  /** The assumptions weigh as much as a run of this many calls. */
  private static final double ASSUMED_CALLS = 10;

  private final CacheTerms cache;
  private final Odds batchOdds;
  private final Experience experience;
  private final double bytesPerToken;
  private final long openingBytes;

  Reads(Job job, Experience experience) {
    this.cache = job.provider().cache();
    this.batchOdds = new Odds(job.provider());
    this.experience = experience;
    this.bytesPerToken = experience.bytesPerToken();
    this.openingBytes = job.prompt().openingBytes();
  }

  double minimumBytes() {
    return cache.mode() == CacheTerms.Mode.NONE
        ? Double.POSITIVE_INFINITY
        : cache.minTokens() * bytesPerToken;
  }

  /** In a cache that forgets nothing, and whose prefixes end where segments do. */
  Traffic perfect(TreeStats tree) {
    if (cache.mode() == CacheTerms.Mode.NONE) {
      return new Traffic(tree.requests(), tree.bytes(), 0, 0, 0);
    }
    TreeStats.CacheUse use = tree.perfectCache(bytesPerToken, cache.minTokens());
    return new Traffic(
        tree.requests(), tree.bytes(), use.readBytes(), use.writtenBytes(), readers(tree));
  }

  /** Moves from the assumptions to what runs of this prompt got, as those grow. */
  Traffic expected(TreeStats tree, Tier tier) {
    Traffic perfect = perfect(tree);
    Traffic assumed = assumed(withOpening(perfect, tree), tier);
    Experience.Hits hits = experience.hits(tier).orElse(null);
    if (hits == null || hits.ceiling() + hits.cachedShare() == 0) {
      return assumed;
    }
    double seen =
        hits.cachedShare() < hits.ceiling()
            ? perfect.readBytes() * hits.cachedShare() / hits.ceiling()
            : perfect.readBytes() + perfect.bytes() * (hits.cachedShare() - hits.ceiling());
    double trust = hits.calls() / (hits.calls() + ASSUMED_CALLS);
    // A batch that warms no prefix pays for no write either.
    Traffic planned = assumed.writtenBytes() == 0 ? assumed : perfect;
    return planned.reading(trust * seen + (1 - trust) * assumed.readBytes());
  }

  Traffic assumed(Traffic perfect, Tier tier) {
    if (tier == Tier.BATCH && !batchOdds.warmingPays(callsPerWrite(perfect))) {
      return perfect.uncached();
    }
    double read = perfect.readBytes() - (cache.leaders() - 1) * perfect.writtenBytes();
    if (cache.mode() == CacheTerms.Mode.AUTOMATIC) {
      read -= perfect.readers() * HALF_A_BLOCK_TOKENS * bytesPerToken;
    }
    return perfect.reading(tier == Tier.BATCH ? read * Odds.USUAL_HIT_RATE : read);
  }

  /**
   * The part of the reads that is lost when calls go in a random order. A prefix that arrives at
   * the rate λ is still warm with the probability 1 − e^(−λT), where T is an entry's lifetime.
   */
  double expiredShare(TreeStats tree, Duration run) {
    double lifetimes = Math.max(1.0, run.toMillis()) / cache.ttl().toMillis();
    double repeated = 0;
    double expired = 0;
    for (TreeStats.SharedText text : tree.sharedText()) {
      if (text.prefixBytes() >= text.forks() * minimumBytes()) {
        double bytes = text.sentBytes() - text.ownBytes();
        repeated += bytes;
        expired += bytes * Math.exp(-text.calls() / (text.forks() * lifetimes));
      }
    }
    return repeated == 0 ? 0 : expired / repeated;
  }

  /** Whether first writes ask for the longer lifetime. */
  boolean writesLong(Tier tier) {
    return cache.alwaysLong() || (tier == Tier.BATCH && batchOdds.writesLong());
  }

  private static int callsPerWrite(Traffic perfect) {
    return (int)
        Math.min(
            perfect.calls(),
            1 + Math.rint(perfect.readBytes() / Math.max(1, perfect.writtenBytes())));
  }

  /** An automatic cache also reads the fixed start of the first segment that varies. */
  private Traffic withOpening(Traffic perfect, TreeStats tree) {
    if (cache.mode() != CacheTerms.Mode.AUTOMATIC
        || openingBytes < minimumBytes()
        || tree.requests() == 0) {
      return perfect;
    }
    double readers = tree.requests() - 1;
    double read = readers * openingBytes;
    for (TreeStats.Forks forks : tree.forks()) {
      read += forks.readBytes() * Math.max(0, 1 - openingBytes / forks.meanPrefixBytes());
    }
    return new Traffic(perfect.calls(), perfect.bytes(), read, perfect.writtenBytes(), readers);
  }

  private double readers(TreeStats tree) {
    return tree.forks().stream()
        .filter(forks -> forks.meanPrefixBytes() >= minimumBytes())
        .mapToDouble(TreeStats.Forks::readers)
        .sum();
  }
}
