package dev.warmq.client.provider;

import java.io.Serializable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Tokens billed for one attempt, in one convention for every provider.
 *
 * @param input the whole prompt, reads and writes included
 * @param written all tokens written to the cache, of which {@code writtenLong} are long-lived
 * @param output all tokens billed as output, {@code reasoning} included
 * @param cacheReported whether the reply said anything about the cache, even zero
 * @param tier the tier that the reply names
 * @param statedCost the cost in USD, where the provider states it itself
 */
public record Usage(
    long input,
    long cached,
    long written,
    long writtenLong,
    long output,
    long reasoning,
    boolean cacheReported,
    @Nullable Tier tier,
    @Nullable BigDecimal statedCost)
    implements Serializable {

  public Usage {
    if (cached < 0
        || writtenLong < 0
        || written < writtenLong
        || input < cached + written
        || reasoning < 0
        || output < reasoning) {
      throw new IllegalArgumentException(
          "Invalid usage: input=%d, cached=%d, written=%d, writtenLong=%d, output=%d, reasoning=%d"
              .formatted(input, cached, written, writtenLong, output, reasoning));
    }
  }

  public static Usage of(long input, long cached, long written, long output) {
    return new Usage(input, cached, written, 0, output, 0, true, null, null);
  }

  /** The same call, billed at this tier. */
  public Usage withTier(Tier billed) {
    return new Usage(
        input, cached, written, writtenLong, output, reasoning, cacheReported, billed, statedCost);
  }

  /** The same call, had there been no cache. */
  public Usage uncached() {
    return new Usage(input, 0, 0, 0, output, reasoning, cacheReported, tier, null);
  }
}
