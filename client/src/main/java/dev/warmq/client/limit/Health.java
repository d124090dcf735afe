package dev.warmq.client.limit;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.request.Hash;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tells a provider that is down, or that refuses everything, from requests that fail alone. */
final class Health {
  private static final int BREAKER_CALLS = 16;
  private static final int FEWEST_TROUBLES = 6;
  private static final int ALIKE_FROM_THE_START = 20;
  private static final int ALIKE_LATER = 200;
  private static final long FIRST_PROBE = Duration.ofMillis(500).toNanos();
  private static final long SLOWEST_PROBE = Duration.ofSeconds(20).toNanos();

  // A provider that has never answered is more likely a wrong address than an outage.
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(15);

  // Probes are timed here, on the ledger's clock, so the breaker never reopens by itself.
  private final CircuitBreaker breaker =
      CircuitBreaker.of(
          "provider",
          CircuitBreakerConfig.custom()
              .slidingWindowSize(BREAKER_CALLS)
              .minimumNumberOfCalls(BREAKER_CALLS)
              .failureRateThreshold(100)
              .writableStackTraceEnabled(false)
              .build());
  private final Exception outage = new Exception("outage");
  private final Map<Cause, Set<Hash>> failedAlike = new EnumMap<>(Cause.class);
  private final Duration patience;
  private final boolean retryingFailures;
  private final long knownRejections;
  private @Nullable Stop doubt;
  private boolean answered;
  private boolean reached;
  private int troubles;
  private long troubleSince;
  private long probeAt;
  private long probeGap = FIRST_PROBE;

  Health(Ledger.Patience terms) {
    this.patience = terms.outage();
    this.retryingFailures = terms.retryingFailures();
    this.knownRejections = terms.knownRejections();
  }

  /** Rejections come back sooner than answers, so the calls in flight get the last word. */
  boolean isInDoubt() {
    return doubt != null;
  }

  boolean isDown() {
    return breaker.getState() != CircuitBreaker.State.CLOSED;
  }

  long waitNanos(long now) {
    return isDown() ? Math.max(0, probeAt - now) : 0;
  }

  void probed(long now) {
    probeAt = now + probeGap;
    probeGap = Math.min(SLOWEST_PROBE, probeGap * 2);
  }

  /**
   * Returns why the run should stop, if this attempt shows that it should.
   *
   * @param idle whether no other call is in flight
   */
  @Nullable Stop observe(Attempt attempt, @Nullable Duration retryAfter, boolean idle, long now) {
    Failure failure = attempt.failure();
    if (failure == null) {
      answered = true;
      failedAlike.clear();
      doubt = null;
      reachable();
      return null;
    }
    Cause cause = failure.cause();
    if (cause == Cause.FATAL) {
      return new Stop(Stop.Reason.PROVIDER, failure.detail());
    }
    if (cause == Cause.THROTTLED || cause.isOutage()) {
      return idle && doubt != null ? doubt : trouble(failure, retryAfter, idle, now);
    }
    reachable();
    doubt = doubt == null ? failedAlike(attempt.request(), failure) : doubt;
    return idle ? doubt : null;
  }

  private void reachable() {
    reached = true;
    troubles = 0;
    probeGap = FIRST_PROBE;
    if (isDown()) {
      breaker.reset();
    }
    breaker.onSuccess(0, TimeUnit.NANOSECONDS);
  }

  private @Nullable Stop trouble(
      Failure failure, @Nullable Duration retryAfter, boolean idle, long now) {
    boolean throttled = failure.cause() == Cause.THROTTLED;
    if (throttled && retryAfter != null && retryAfter.compareTo(patience.multipliedBy(3)) > 0) {
      return new Stop(
          Stop.Reason.PROVIDER,
          "the provider asks to wait %d s: %s".formatted(retryAfter.toSeconds(), failure.detail()));
    }
    troubleSince = troubles++ == 0 ? now : troubleSince;
    if (!throttled && !isDown()) {
      breaker.onError(0, TimeUnit.NANOSECONDS, outage);
      probeAt = now + FIRST_PROBE;
    }
    Duration allowed =
        throttled
            ? patience.multipliedBy(3)
            : reached || !idle || patience.compareTo(FIRST_CONTACT) < 0 ? patience : FIRST_CONTACT;
    boolean general = throttled || isDown() || failure.cause() == Cause.NOT_SENT;
    if (general && troubles >= FEWEST_TROUBLES && now - troubleSince > allowed.toNanos()) {
      return new Stop(
          Stop.Reason.OUTAGE,
          "no call has got through for %d s: %s".formatted(allowed.toSeconds(), failure.detail()));
    }
    return null;
  }

  private @Nullable Stop failedAlike(Hash request, Failure failure) {
    Cause cause = failure.cause();
    boolean badAnswer = cause == Cause.INVALID || cause == Cause.TRUNCATED;
    if (cause == Cause.TOO_LONG || cause == Cause.REFUSED || (badAnswer && retryingFailures)) {
      return null;
    }
    Set<Hash> requests = failedAlike.computeIfAbsent(cause, unused -> new HashSet<>());
    requests.add(request);
    long expected = cause == Cause.REJECTED ? knownRejections : 0;
    if (requests.size() < expected + (answered ? ALIKE_LATER : ALIKE_FROM_THE_START)) {
      return null;
    }
    return new Stop(
        Stop.Reason.PROVIDER,
        "%d requests failed alike with none answered: %s"
            .formatted(requests.size(), failure.detail()));
  }
}
