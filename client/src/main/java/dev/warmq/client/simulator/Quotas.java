package dev.warmq.client.simulator;

import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Usage;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An account's limits on requests, input and output. */
final class Quotas {
  final Bucket requests;
  final Bucket input;
  final Bucket output;
  private final Limits limits;

  Quotas(Limits limits, Duration burst, long now) {
    this.limits = limits;
    requests = bucket(limits.requestsPerMinute(), burst, now);
    input = bucket(limits.inputTokensPerMinute(), burst, now);
    output = bucket(limits.outputTokensPerMinute(), burst, now);
  }

  /** Takes the call's share and returns zero, or returns the nanoseconds until it would fit. */
  long admit(Usage usage, long outputCap, long now) {
    long inputTokens =
        usage.input()
            - (limits.countCachedTokens() ? 0 : usage.cached())
            + (limits.countOutputCap() ? outputCap : 0);
    // Output is not known on arrival, so any that is left lets a call in.
    long wait =
        Math.max(
            Math.max(requests.waitFor(1, now), output.waitFor(1, now)),
            input.waitFor(inputTokens, now));
    if (wait == 0) {
      requests.take(1);
      input.take(inputTokens);
      output.take(usage.output());
    }
    return wait;
  }

  private static Bucket bucket(@Nullable Long perMinute, Duration burst, long now) {
    return new Bucket(perMinute == null ? Bucket.NO_LIMIT : perMinute, burst, now);
  }
}
