package dev.warmq.client.simulator;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Derives the description of a simulated provider from that of a real one. */
final class StandIn {
  /** It ends in a blank, which a provider file's identity never does. */
  private static final String IDENTITY = "simulated %s ";

  private static final int SPEED = 60;

  /** Under this, a pause of the JVM would show up as expired entries. */
  private static final Duration SHORTEST_TTL = Duration.ofSeconds(5);

  private StandIn() {}

  static Traits quickTraits() {
    Traits usual = Traits.typical();
    return usual.latency(
        Duration.ofNanos(usual.overheadNanos / SPEED),
        usual.prefillTokensPerSecond * SPEED,
        usual.decodeTokensPerSecond * SPEED);
  }

  /** Rates rise as lifetimes fall, so that as many calls fit into the life of an entry. */
  static Provider spedUp(Provider real) {
    if (real.tier() == Tier.BATCH) {
      return real; // Batches have no rates, and the true lifetimes decide whether they are warmed.
    }
    CacheTerms cache = real.cache();
    Limits limits = real.limits();
    long speed =
        cache.mode() == CacheTerms.Mode.NONE
            ? SPEED
            : Math.max(1, Math.min(SPEED, cache.ttl().dividedBy(SHORTEST_TTL)));
    Duration longTtl = cache.longTtl();
    return real.withLimits(
            new Limits(
                limits.concurrency(),
                times(limits.requestsPerMinute(), speed),
                times(limits.inputTokensPerMinute(), speed),
                times(limits.outputTokensPerMinute(), speed),
                limits.countCachedTokens(),
                limits.countOutputCap(),
                limits.queuedTokens()))
        .withCache(
            new CacheTerms(
                cache.mode(),
                cache.ttl().dividedBy(speed),
                longTtl == null ? null : longTtl.dividedBy(speed),
                cache.minTokens(),
                cache.capacityTokens(),
                cache.callsPerPrefix(),
                cache.leaders(),
                cache.routingKeys(),
                (int) Math.min(CacheTerms.UNLIMITED, cache.callsPerKeyMinute() * speed)));
  }

  /** The identity leaves out the ports, so that a simulated run resumes. */
  static Provider at(List<URI> replicas, Provider truth) {
    return truth.withReplicas(replicas).withIdentity(identity(truth));
  }

  static String identity(Provider truth) {
    return IDENTITY.formatted(truth.identity());
  }

  private static @Nullable Long times(@Nullable Long rate, long speed) {
    return rate == null ? null : rate * speed;
  }
}
