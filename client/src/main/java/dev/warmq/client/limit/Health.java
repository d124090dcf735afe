package dev.warmq.client.limit;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerConfig;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Watches calls for an outage, and decides when the verdict of the {@link StopPolicy} stands. */
final class Health {
  private static final int BREAKER_CALLS = 16;
  private static final int FEWEST_TROUBLES = 6;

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
  private final StopThresholds thresholds;
  private final StopPolicy policy;
  private final Duration patience;
  private FailedRequests unreachable;
  private @Nullable Stop doubt;

  private boolean reached;
  private int troubles;
  private long troubleSince;
  private long probeAt;
  private long probeGap = FIRST_PROBE;

  Health(StopThresholds thresholds) {
    this.thresholds = thresholds;
    this.policy = new StopPolicy(thresholds);
    this.patience = thresholds.outage();
    this.unreachable = new FailedRequests(thresholds.manyGroups());
  }

  /**
   * Whether to wait for the calls in flight before stopping: a rejection returns faster than an
   * answer, so the first replies overstate failures.
   */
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
    boolean firstFailure = policy.add(attempt);
    doubt = policy.verdict();
    Failure failure = attempt.failure();
    if (failure != null && failure.cause() == Cause.FATAL || idle && doubt != null) {
      return doubt;
    }
    if (failure == null || failure.cause() != Cause.THROTTLED && !failure.cause().isOutage()) {
      reachable();
      return null;
    }
    if (failure.cause().isOutage() && !isDown() && pointsToOutage(attempt, failure, firstFailure)) {
      breaker.onError(0, TimeUnit.NANOSECONDS, outage);
      probeAt = now + FIRST_PROBE;
    }
    return trouble(failure, retryAfter, idle, now);
  }

  /** A row that crashes the server fails like an outage, however often it is sent. */
  private boolean pointsToOutage(Attempt attempt, Failure failure, boolean firstFailure) {
    if (!reached || failure.cause() == Cause.NOT_SENT) {
      return !thresholds.isKnown(attempt.request(), failure.cause());
    }
    if (firstFailure) {
      unreachable.add(attempt);
    }
    return unreachable.count() < BREAKER_CALLS ? firstFailure : unreachable.reach(BREAKER_CALLS);
  }

  private void reachable() {
    reached = true;
    troubles = 0;
    if (unreachable.count() > 0) {
      unreachable = new FailedRequests(thresholds.manyGroups());
    }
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
}
