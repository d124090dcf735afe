package dev.warmq.client.simulator;

import dev.warmq.client.provider.Usage;
import java.time.Duration;

/** What a {@link ProviderModel} does with a call. */
public sealed interface Verdict {
  /**
   * The call is answered. Times are nanoseconds on the caller's clock.
   *
   * @param usage what the reply reports
   * @param billed what the provider charges for; it differs where the cache is not reported
   */
  record Served(Usage usage, Usage billed, long firstTokenAt, long finishedAt) implements Verdict {}

  record Throttled(Duration retryAfter) implements Verdict {}
}
