package dev.warmq.client.schedule;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Usage;

/**
 * What the replies have shown about a provider's cache.
 *
 * <p>The first read of an entry after a pause is a trial. Where earlier hits prove its age and its
 * reuse distance, the other readers go with it; otherwise it goes alone, as a scout, so that being
 * wrong costs one call. A run starts with one group open, where a miss can only mean a commit lag,
 * and then widens, where a miss means eviction. Misses count only beyond those that the provider
 * shows on entries known to be there. If narrowing does not end them, the learning starts over.
 */
final class CacheModel {
  /**
   * The conditions of one read.
   *
   * @param age the time since the write, or {@link #LONG_AGO} for an entry that has been read
   * @param alone whether little else has been sent since the entry's last use
   */
  record Trial(long age, long distance, boolean alone, boolean scout, int epoch, int narrowings) {}

  static final long LONG_AGO = Long.MAX_VALUE / 2;

  private static final double USABLE_CAPACITY = 0.9;
  private static final double MEMORY = 0.98;
  private static final double NOISE_MEMORY = 400;
  private static final double ERODED_SHARE = 0.15;
  private static final double FIRST_ALARM = 4;

  private final CacheTerms terms;
  private final Pace pace;
  private final double capacityShare;
  private final long longestLag;

  private CommitLag lag;
  private EvictionWindow window = new EvictionWindow();
  private int epoch;

  // What the provider does even to an entry that is there: miss it, or serve less than all of it.
  private double rereads = 8;
  private double noise = 0.05;
  private double shortfall = -1;

  // Two running sums of the misses beyond the noise: one to narrow on, one to start over on.
  private double doubt;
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

  /** The reuse distance within which to keep an entry. */
  double window(long scoutedAt) {
    if (isBlind()) {
      return statedCapacity();
    }
    if (!lag.isKnown()) {
      return 0;
    }
    return Math.min(statedCapacity(), window.limit(scoutedAt));
  }

  /** Whether the window is the cache's own, rather than just how far we have looked. */
  boolean isNarrow() {
    return window.hasEdge() || window(0) == statedCapacity();
  }

  boolean isEvicted(long distance) {
    return !isBlind() && window.isEvicted(distance);
  }

  /** False while the provider charges for writes and serves no reads. */
  boolean writesPay() {
    return blindCalls == 0 || !billsWrites;
  }

  Trial trial(long age, long distance, boolean alone, long scoutedAt) {
    boolean proven = lag.isProven(age) && (alone || window.isSafe(distance, scoutedAt));
    return new Trial(age, distance, alone, !proven && !isBlind(), epoch, window.narrowings());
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

  /** Notes a read of an entry known to be there. */
  void reread(boolean found, long missingBytes) {
    rereads = Math.min(NOISE_MEMORY, rereads + 1);
    noise += ((found ? 0 : 1) - noise) / rereads;
    if (found) {
      shortfall = shortfall < 0 ? missingBytes : shortfall * MEMORY + missingBytes * (1 - MEMORY);
    }
  }

  /** Whether eviction has begun to take the end of an entry that was found. */
  boolean isEroded(Trial trial, long missingBytes, long ownBytes) {
    return !trial.alone()
        && shortfall >= 0
        && missingBytes > 2.5 * shortfall + ERODED_SHARE * ownBytes;
  }

  void hit(Trial trial, long missingBytes) {
    if (trial.epoch() != epoch && !isBlind()) {
      return;
    }
    blindCalls = 0;
    shortfall = shortfall < 0 ? missingBytes : shortfall;
    lag.hit(Math.min(trial.age(), longestLag));
    if (trial.narrowings() == window.narrowings()) {
      window.hit(trial.distance());
    }
    doubt = Math.max(0, doubt - byChance());
    if (!trial.scout() && trial.age() < LONG_AGO) {
      surprise = Math.max(0, surprise - byChance() - 0.3);
      alarm = Math.max(FIRST_ALARM, alarm * 0.999);
    }
  }

  /** Returns whether the entry is thought to be on its way still, rather than lost. */
  boolean missed(Trial trial, boolean partly, long latency) {
    if (trial.epoch() != epoch || isBlind()) {
      return false;
    }
    boolean firstRead = trial.age() < LONG_AGO && !partly;
    if (firstRead && !lag.isProven(trial.age()) && (trial.alone() || lag.isKnown())) {
      lag.missed(trial.age(), latency);
      giveUpIfHopeless(trial.age(), latency);
      return true;
    }
    double slack = Math.min(5, 40 * noise);
    if (!trial.alone() && trial.narrowings() == window.narrowings()) {
      doubt += 1 - byChance();
      if (doubt > 0.5 + slack) {
        doubt = 0;
        window.missed(trial.distance());
      }
    }
    surprise += firstRead && !trial.scout() ? 0.7 - byChance() : 0;
    if (surprise > alarm + slack) {
      // Each false alarm makes the next less likely.
      alarm *= 2;
      startOver();
    }
    return false;
  }

  /** The share of trials that may miss for no reason: either the write or the read can stray. */
  private double byChance() {
    return Math.min(0.7, 0.01 + 2.5 * noise);
  }

  /** A provider that never caches must not be waited for; it gets another chance later. */
  private void giveUpIfHopeless(long age, long latency) {
    double latencies = latenciesToSearch * (billsWrites ? 8 : 1);
    if (!lag.isKnown() && age >= Math.min(longestLag, latencies * latency)) {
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
