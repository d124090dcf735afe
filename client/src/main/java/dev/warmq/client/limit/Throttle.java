package dev.warmq.client.limit;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Answers 429s: everyone pauses for as long as the provider asks, and then goes on a little slower
 * than the provider had been accepting calls. Each success speeds up again.
 */
final class Throttle {
  private static final long FIRST_PAUSE = Duration.ofMillis(500).toNanos();
  private static final long LONGEST_GUESS = Duration.ofMinutes(1).toNanos();
  private static final double SLOWER = 0.9;

  // Calls a minute gained by each success, which is 2% a second at any rate.
  private static final double GROWTH = 1.2;

  // The longer no 429 comes, the likelier that the last one was a stray, and the quicker the gain.
  private static final long CALM_NANOS = Duration.ofSeconds(20).toNanos();
  private static final double MOST_CALM = 3;

  // A spell shorter than both says nothing about the rate.
  private static final int TELLING_REFUSALS = 3;
  private static final int TELLING_CALLS = 50;
  private static final double CLEARLY_TOO_FAST = 0.3;

  private final Bucket pace = new Bucket(0.25);
  private long guessedPause = FIRST_PAUSE;
  private long pausedUntil;
  private boolean paused;
  private long spellStart = -1;
  private long slowedAt;
  private long sent;
  private long refused;
  private double bestPerMinute;

  long waitNanos(long now) {
    if (paused && now >= pausedUntil) {
      resume(now);
    }
    return paused ? pausedUntil - now : pace.waitNanos(1, now);
  }

  void sent(long now) {
    spellStart = spellStart < 0 ? now : spellStart;
    sent++;
    pace.take(1, now);
  }

  void served(long now) {
    guessedPause = FIRST_PAUSE;
    if (pace.isLimited()) {
      double calm = Math.min(MOST_CALM, (double) (now - slowedAt) / CALM_NANOS);
      pace.setRate(pace.perMinute() + GROWTH * (1 + calm * calm), now);
    }
  }

  void throttled(@Nullable Duration retryAfter, long now) {
    refused++;
    if (retryAfter != null) {
      pausedUntil = Math.max(pausedUntil, now + retryAfter.toNanos());
    } else if (!paused) {
      pausedUntil = now + guessedPause;
      guessedPause = Math.min(LONGEST_GUESS, guessedPause * 2);
    }
    paused = true;
  }

  private void resume(long now) {
    paused = false;
    if (refused < TELLING_REFUSALS && sent < TELLING_CALLS) {
      return;
    }
    double accepted = Math.max(1, sent - refused) * 60e9 / Math.max(FIRST_PAUSE, now - spellStart);
    // A stray 429 at any speed must not talk the rate down to nothing.
    bestPerMinute =
        refused > sent * CLEARLY_TOO_FAST ? accepted : Math.max(bestPerMinute, accepted);
    pace.setRate(Math.max(accepted, bestPerMinute / 2) * SLOWER, now);
    slowedAt = now;
    spellStart = now;
    sent = 0;
    refused = 0;
  }
}
