package dev.warmq.client.send;

import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure.Standing;
import dev.warmq.client.request.Hash;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Decides whether a request that failed goes again in this run, and how soon. */
final class Retries {
  /** {@code retryIn} is null when this run is finished with the request. */
  record Next(Standing standing, @Nullable Duration retryIn) {}

  private static final int TRANSPORT_ATTEMPTS = 10;
  private static final int ANSWER_ATTEMPTS = 4;
  private static final long FIRST_BACKOFF_MS = 200;
  private static final long LONGEST_BACKOFF_MS = 30_000;

  private static final class Failures {
    int transport;
    int answers;
    int backoffs;
  }

  private final Map<Hash, Failures> failures = new HashMap<>();
  private final RandomGenerator jitter;

  Retries(RandomGenerator jitter) {
    this.jitter = jitter;
  }

  /** {@code inOutage} says that the provider was failing every call, so this one is blameless. */
  Next after(Hash request, Cause cause, boolean inOutage) {
    Failures so = failures.computeIfAbsent(request, unused -> new Failures());
    Next next =
        switch (cause) {
          case TOO_LONG, REFUSED, TRUNCATED -> new Next(Standing.FINAL, null);
          // A rejection is free, and may be the provider file's fault, so the next run asks again.
          case REJECTED -> new Next(Standing.EXHAUSTED, null);
          case FATAL -> new Next(Standing.PENDING, null);
          case THROTTLED -> new Next(Standing.PENDING, Duration.ZERO);
          case NOT_SENT -> backOff(so);
          case INVALID ->
              ++so.answers < ANSWER_ATTEMPTS
                  ? new Next(Standing.PENDING, Duration.ZERO)
                  : new Next(Standing.FINAL, null);
          case MALFORMED ->
              ++so.answers < ANSWER_ATTEMPTS ? backOff(so) : new Next(Standing.EXHAUSTED, null);
          case UNAVAILABLE, LOST ->
              inOutage || ++so.transport < TRANSPORT_ATTEMPTS
                  ? backOff(so)
                  : new Next(Standing.EXHAUSTED, null);
        };
    if (next.retryIn() == null) {
      forget(request);
    }
    return next;
  }

  void forget(Hash request) {
    failures.remove(request);
  }

  private Next backOff(Failures so) {
    long most = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS << Math.min(so.backoffs++, 16));
    return new Next(Standing.PENDING, Duration.ofMillis(jitter.nextLong(most / 2, most + 1)));
  }
}
