package dev.warmq.client.schedule;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Usage;

/**
 * What the replies have shown about a provider's cache.
 *
 * <p>The first read of an entry after a pause is a trial. Where earlier hits prove its age and its
 * reuse distance, the other readers go with it; otherwise it goes alone, as a scout, so that being
 * wrong costs one call. A run starts with one group open, where a miss can only mean a commit lag,
 * and then widens, where a miss means eviction. Too many misses on proven ground mean that the
 * provider has changed, and the learning starts over.
 */
final class CacheModel {
  /**
   * The conditions of one read.
   *
   * @param age the time since the write, for an entry never read before
   * @param alone whether little else has been sent since the entry's last use
   */
  record Trial(long age, long distance, boolean alone, boolean scout, int epoch) {}

  static final long LONG_AGO = Long.MAX_VALUE / 2;

  private static final double USABLE_CAPACITY = 0.9;
  private static final double NOISE_MEMORY = 0.98;
  private static final double TOLERATED_MISSES = 0.05;
  private static final double FIRST_ALARM = 1.5;

  private final CacheTerms terms;
  private final Pace pace;
  private final double capacityShare;
  private final long longestLag;

  private CommitLag lag;
  private EvictionWindow window = new EvictionWindow();
  private int epoch;

  private double noise;
  private double surprise;
  private double alarm = FIRST_ALARM;

  private boolean silent;
  private boolean billsWrites;
  private long blindCalls;
  private long nextBlindCalls;
  private double latenciesToSearch = 4;

  CacheModel(CacheTerms terms, Pace pace, int concurrency, int dispatchers) {
    this.terms = terms;
    this.pace = pace;
    this.capacityShare = USABLE_CAPACITY / dispatchers;
    this.longestLag = terms.ttl().toNanos() / 2;
    this.lag = new CommitLag(longestLag);
    this.nextBlindCalls = 1000L * concurrency;
  }

  long lagNanos() {
    return lag.waitNanos();
  }

  /** The reuse distance to stay within. */
  double window() {
    if (isBlind()) {
      return statedCapacity();
    }
    if (!lag.isKnown()) {
      return 0;
    }
    return Math.min(statedCapacity(), window.limit());
  }

  boolean isEvicted(long distance) {
    return !isBlind() && window.isEvicted(distance);
  }

  /** False while the provider charges for writes and serves no reads. */
  boolean writesPay() {
    return blindCalls == 0 || !billsWrites;
  }

  Trial trial(long age, long distance, boolean alone) {
    boolean proven = lag.isProven(age) && (alone || window.isProven(distance));
    return new Trial(age, distance, alone, !proven && !isBlind(), epoch);
  }

  void replied(Usage usage) {
    silent = !usage.cacheReported() && !lag.isKnown();
    billsWrites |= usage.written() > 0;
    if (blindCalls > 0) {
      blindCalls--;
    }
  }

  /** For a reply without usage, which can prove nothing. */
  void repliedWithoutUsage() {
    silent |= !lag.isKnown();
  }

  /** Notes a read of an entry known to be there, whose misses are the provider's own doing. */
  void reread(boolean hit) {
    noise = noise * NOISE_MEMORY + (hit ? 0 : 1 - NOISE_MEMORY);
  }

  void hit(Trial trial, long missingBytes) {
    blindCalls = 0;
    lag.hit(Math.min(trial.age(), longestLag));
    window.hit(trial.distance() - missingBytes);
    surprise = Math.max(0, surprise - noise - TOLERATED_MISSES);
    alarm = Math.max(FIRST_ALARM, alarm * 0.999);
  }

  /** Returns whether the entry is thought to be on its way still, rather than lost. */
  boolean missed(Trial trial, long latency) {
    if (trial.epoch() != epoch || isBlind()) {
      return false;
    }
    if (!trial.scout()) {
      surprised();
      return false;
    }
    if (trial.alone() && !lag.isKnown()) {
      lag.missed(Math.min(trial.age(), longestLag), latency);
      giveUpIfHopeless(trial.age(), latency);
      return true;
    }
    if (lag.isKnown() && !lag.isProven(trial.age())) {
      lag.missed(trial.age(), latency);
      return true;
    }
    if (!window.isProven(trial.distance())) {
      window.missed(trial.distance());
    }
    return false;
  }

  private void surprised() {
    surprise += 1 - noise - TOLERATED_MISSES;
    if (surprise > alarm + 20 * noise) {
      // Each false alarm makes the next less likely.
      alarm *= 2;
      startOver();
    }
  }

  /** A provider that never caches must not be waited for; it gets another chance later. */
  private void giveUpIfHopeless(long age, long latency) {
    double latencies = latenciesToSearch * (billsWrites ? 8 : 1);
    if (age >= Math.min(longestLag, latencies * latency)) {
      blindCalls = nextBlindCalls;
      nextBlindCalls *= 4;
      latenciesToSearch *= 2;
      startOver();
    }
  }

  private void startOver() {
    epoch++;
    surprise = 0;
    lag = new CommitLag(longestLag);
    window = new EvictionWindow();
  }

  private boolean isBlind() {
    return silent || blindCalls > 0;
  }

  private double statedCapacity() {
    Long tokens = terms.capacityTokens();
    return tokens == null
        ? Double.POSITIVE_INFINITY
        : tokens * pace.bytesPerToken() * capacityShare;
  }
}
