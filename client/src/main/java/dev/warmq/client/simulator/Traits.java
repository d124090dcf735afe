package dev.warmq.client.simulator;

import java.time.Duration;

/** How a simulated provider behaves in the ways that no provider file states. */
public final class Traits {
  double bytesPerToken = 4;
  int blockTokens = 128;
  long commitLagNanos;
  int spillPerMinute = Integer.MAX_VALUE;
  boolean caches = true;
  boolean reportsCache = true;
  Duration burst = Duration.ofMinutes(1);
  long overheadNanos = Duration.ofMillis(300).toNanos();
  double prefillTokensPerSecond = 20_000;
  double decodeTokensPerSecond = 80;
  int answerTokens = 40;
  double jitter;
  long seed = 1;

  /** Four bytes a token, and about a second a call. */
  public static Traits typical() {
    return new Traits();
  }

  /** Answers without any delay. */
  public static Traits instant() {
    return new Traits().latency(Duration.ZERO, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  private Traits() {}

  public Traits bytesPerToken(double ratio) {
    bytesPerToken = ratio;
    return this;
  }

  /** The step in which an automatic cache stores a prompt. */
  public Traits blockTokens(int tokens) {
    blockTokens = tokens;
    return this;
  }

  /** How long after the writer's first token an entry becomes readable. */
  public Traits commitLag(Duration lag) {
    commitLagNanos = lag.toNanos();
    return this;
  }

  /** The rate past which calls with one opening and routing key go to a further machine. */
  public Traits spillPerMinute(int calls) {
    spillPerMinute = calls;
    return this;
  }

  /** Takes breakpoints and bills their writes, but never has a hit. */
  public Traits neverCaching() {
    caches = false;
    return this;
  }

  /** Caches, but leaves the cache out of the usage that it reports. */
  public Traits neverReporting() {
    reportsCache = false;
    return this;
  }

  /** How much of each rate limit can be used at once: a minute's worth by default. */
  public Traits burst(Duration worth) {
    burst = worth;
    return this;
  }

  /** A call takes the overhead, then its uncached input and its output at these speeds. */
  public Traits latency(Duration overhead, double prefillPerSecond, double decodePerSecond) {
    overheadNanos = overhead.toNanos();
    prefillTokensPerSecond = prefillPerSecond;
    decodeTokensPerSecond = decodePerSecond;
    return this;
  }

  /** The length of an answer in virtual time. A server counts the answers that it writes. */
  public Traits answerTokens(int tokens) {
    answerTokens = tokens;
    return this;
  }

  /** Stretches or shrinks each call's latency at random by up to this share. */
  public Traits jitter(double share, long randomSeed) {
    jitter = share;
    seed = randomSeed;
    return this;
  }

  long tokens(long bytes) {
    return (long) Math.ceil(bytes / bytesPerToken);
  }

  long prefillNanos(long tokens) {
    return overheadNanos + (long) (1e9 * tokens / prefillTokensPerSecond);
  }

  long decodeNanos(long tokens) {
    return (long) (1e9 * tokens / decodeTokensPerSecond);
  }
}
