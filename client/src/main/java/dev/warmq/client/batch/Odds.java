package dev.warmq.client.batch;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Provider;
import java.time.Duration;

/** Whether warming a prefix is likely to pay, given how often reads in batches have hit so far. */
public final class Odds {
  /** Vendors promise no hits in a batch. Until replies say more, expect four in five. */
  public static final double USUAL_HIT_RATE = 0.8;

  /** A batch takes its time, so a shorter-lived entry may be gone before its readers come. */
  private static final Duration SHORTEST_LIFETIME = Duration.ofMinutes(30);

  /** Below this share of hits, a wave is not worth its wait. */
  private static final double FEWEST_HITS = 0.1;

  private double reads = 20;
  private double hits = USUAL_HIT_RATE * reads;

  private final CacheTerms cache;
  private final Prices prices;

  public Odds(Provider provider) {
    cache = provider.cache();
    prices = provider.prices();
  }

  public boolean writesLong() {
    return cache.mode() == CacheTerms.Mode.EXPLICIT && cache.longTtl() != null;
  }

  /**
   * Whether to write a prefix in one wave, for the others of these requests to read in the next.
   */
  public boolean warmingPays(int requests) {
    double write = (writesLong() ? prices.cacheWriteLong() : prices.cacheWrite()).doubleValue();
    // A write at no premium risks only time, so it is tried however short the lifetime.
    boolean worthTrying =
        writesLong()
            || cache.ttl().compareTo(SHORTEST_LIFETIME) >= 0
            || write <= prices.input().doubleValue();
    return cache.mode() != CacheTerms.Mode.NONE
        && worthTrying
        && hits > FEWEST_HITS * reads
        && write + (requests - 1) * read() < requests * prices.input().doubleValue();
  }

  void observe(boolean hit) {
    hits += hit ? 1 : 0;
    reads++;
  }

  /** A read that misses is billed as a write. */
  private double read() {
    double share = hits / reads;
    return share * prices.cacheRead().doubleValue()
        + (1 - share) * prices.cacheWrite().doubleValue();
  }
}
