package dev.warmq.client.schedule;

import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Usage;

/** Running estimates of how long calls take, how often they may start and how text tokenizes. */
final class Pace {
  private static final double NANOS_A_MINUTE = 60e9;

  // Dense on purpose: until a reply corrects it, it errs towards caching and towards the limits.
  private static final double FIRST_BYTES_PER_TOKEN = 2.5;
  private static final double MEMORY = 0.9;
  private static final double OVERTAKING = 0.15;
  private static final double SLOWEST_LEADER = 16;

  private final double nanosPerRequest;
  private final double nanosPerToken;
  private double bytes;
  private double tokens;
  private double outputTokens;
  private double leaderNanos;
  private double leaderBytes;
  private double readerNanos;
  private double gapNanos;

  Pace(Limits limits) {
    Long requests = limits.requestsPerMinute();
    Long inputTokens = limits.inputTokensPerMinute();
    nanosPerRequest = requests == null ? 0 : NANOS_A_MINUTE / requests;
    nanosPerToken = inputTokens == null ? 0 : NANOS_A_MINUTE / inputTokens;
  }

  void served(boolean leader, long promptBytes, long nanos) {
    if (leader) {
      leaderNanos = blend(leaderNanos, nanos);
      leaderBytes = blend(leaderBytes, promptBytes);
    } else {
      readerNanos = blend(readerNanos, nanos);
    }
  }

  void counted(long promptBytes, Usage usage) {
    if (usage.input() > 0) {
      bytes = bytes * MEMORY + promptBytes;
      tokens = tokens * MEMORY + usage.input();
      outputTokens = blend(outputTokens, usage.output());
    }
  }

  /** Notes for how long the limits, and not the scheduler's own holds, kept a call back. */
  void started(long heldBackNanos) {
    gapNanos = gapNanos * MEMORY + heldBackNanos * (1 - MEMORY);
  }

  double bytesPerToken() {
    return tokens == 0 ? FIRST_BYTES_PER_TOKEN : bytes / tokens;
  }

  /** The usual length of an answer; zero before any has come. */
  double outputTokens() {
    return outputTokens;
  }

  /** The usual time between two calls when the limits set the pace. */
  double gap() {
    return Math.max(gapNanos, nanosPerRequest);
  }

  /** How long the limits will keep the next call back after one with this much uncached text. */
  double gapAfter(long freshBytes) {
    return Math.max(gap(), freshBytes / bytesPerToken() * nanosPerToken);
  }

  /** How long a call that writes this much usually takes; zero before any has ended. */
  double leaderNanos(long promptBytes) {
    return leaderNanos == 0 ? readerNanos : leaderNanos * Math.max(1, promptBytes / leaderBytes);
  }

  /** Calls sent closer together than this may arrive in either order. */
  long overtakingNanos() {
    return (long) (readerNanos() * OVERTAKING);
  }

  private double readerNanos() {
    return readerNanos == 0 ? leaderNanos : readerNanos;
  }

  /** How many readers one slot gets through while a new prefix becomes readable. */
  double readersPerWarmUp(long lagNanos) {
    double reader = readerNanos();
    if (reader == 0) {
      return 1;
    }
    return Math.min(SLOWEST_LEADER, Math.max(1, leaderNanos / reader)) + lagNanos / reader;
  }

  private static double blend(double average, double value) {
    return average == 0 ? value : average * MEMORY + value * (1 - MEMORY);
  }
}
