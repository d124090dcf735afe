package dev.warmq.client.provider;

import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a provider's prompt cache behaves.
 *
 * @param ttl how long an entry lives after its last use
 * @param longTtl the longer lifetime that a breakpoint can ask for, if there is one
 * @param capacityTokens what one replica holds; learned from misses when null
 * @param callsPerPrefix the most calls in flight for one group, or {@link #UNLIMITED}
 * @param leaders how many calls must have used a prefix before the next can read it
 * @param routingKeys whether calls should carry a key that steers a prefix to one machine
 * @param callsPerKeyMinute the rate at which a group is split over keys, or {@link #UNLIMITED}
 */
public record CacheTerms(
    Mode mode,
    Duration ttl,
    @Nullable Duration longTtl,
    int minTokens,
    @Nullable Long capacityTokens,
    int callsPerPrefix,
    int leaders,
    boolean routingKeys,
    int callsPerKeyMinute)
    implements Serializable {

  public static final int UNLIMITED = Integer.MAX_VALUE;

  /** Whether every breakpoint asks for the longer lifetime, whatever its mark says. */
  public boolean alwaysLong() {
    return ttl.equals(longTtl);
  }

  /** Where the provider makes entries. */
  public enum Mode {
    /** At the breakpoints that a request carries. */
    EXPLICIT,
    /** All along the prompt, unasked. */
    AUTOMATIC,
    NONE
  }
}
