package dev.warmq.client.provider;

import java.io.Serializable;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * One model at one provider, as a provider file describes it. It holds no secret.
 *
 * @param name tells this file from others in a comparison and in reports
 * @param replicas the base URLs; each has a cache of its own
 * @param identity whose answers these are
 * @param params canonical JSON of the object that is merged into each request body
 * @param timeout how long one call may take
 */
public record Provider(
    String name,
    Api api,
    List<URI> replicas,
    String model,
    String identity,
    String params,
    Tier tier,
    Duration timeout,
    Limits limits,
    CacheTerms cache,
    Prices prices)
    implements Serializable {

  /** The exact cost in USD of a call that started at the given time. */
  public BigDecimal cost(Usage usage, Instant startedAt) {
    return prices.cost(usage);
  }

  /** The most that a call of at most these sizes can cost. */
  public BigDecimal worstCase(long inputTokens, long outputTokens, boolean longLived) {
    long writtenLong = longLived ? inputTokens : 0;
    Usage written =
        new Usage(inputTokens, 0, inputTokens, writtenLong, outputTokens, 0, true, null, null);
    return prices.cost(written).max(prices.cost(written.uncached()));
  }
}
