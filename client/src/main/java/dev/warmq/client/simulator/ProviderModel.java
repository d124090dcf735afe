package dev.warmq.client.simulator;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Segment;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A provider's caches, rate limits and latency, with no IO and no clock of its own. Calls must come
 * in the order of their times, from one thread at a time.
 */
public final class ProviderModel {
  private static final int UNSTATED_OUTPUT_CAP = 0;

  private record Replica(Router router, PromptCache cache) {}

  private final CacheTerms terms;
  private final Limits limits;
  private final Traits traits;
  private final SplittableRandom random;
  private final Map<Integer, Replica> replicas = new HashMap<>();
  private @Nullable Quotas quotas;

  /** The terms and limits are the truth, which may differ from what a client was told. */
  public ProviderModel(CacheTerms terms, Limits limits, Traits traits) {
    this.terms = terms;
    this.limits = limits;
    this.traits = traits;
    random = new SplittableRandom(traits.seed);
  }

  /** A call that arrives at {@code now}, in nanoseconds, and gets an answer of the usual length. */
  public Verdict call(
      List<Segment> segments,
      List<Mark> marks,
      @Nullable String routingKey,
      int replica,
      long now) {
    return call(
        segments, marks, routingKey, replica, now, traits.answerTokens, UNSTATED_OUTPUT_CAP);
  }

  /** A call whose answer has {@code outputTokens}, and which asked for {@code outputCap}. */
  public Verdict call(
      List<Segment> segments,
      List<Mark> marks,
      @Nullable String routingKey,
      int replica,
      long now,
      long outputTokens,
      long outputCap) {
    Replica target =
        replicas.computeIfAbsent(
            replica,
            r -> new Replica(new Router(traits.spillPerMinute), new PromptCache(terms, traits)));
    long machine = target.router.route(segments, routingKey, now);
    PromptCache.Visit visit = target.cache.look(machine, segments, marks, now);
    Usage billed = visit.usage(outputTokens);
    long wait = quotas(now).admit(billed, Math.max(outputCap, outputTokens), now);
    if (wait > 0) {
      return new Verdict.Throttled(Duration.ofNanos(wait));
    }
    double stretch = 1 + traits.jitter * (2 * random.nextDouble() - 1);
    long firstTokenAt =
        now + (long) (stretch * traits.prefillNanos(billed.input() - billed.cached()));
    long finishedAt = firstTokenAt + (long) (stretch * traits.decodeNanos(outputTokens));
    visit.commit(now, firstTokenAt + traits.commitLagNanos);
    Usage reported =
        traits.reportsCache
            ? billed
            : new Usage(billed.input(), 0, 0, 0, outputTokens, 0, false, null, null);
    return new Verdict.Served(reported, billed, firstTokenAt, finishedAt);
  }

  Quotas quotas(long now) {
    if (quotas == null) {
      quotas = new Quotas(limits, traits.burst, now);
    }
    return quotas;
  }
}
