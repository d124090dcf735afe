package dev.warmq.client.simulator;

import java.time.Duration;

/** A call that gets an error status and is not billed. Each wire format words it in its own way. */
final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1L;

  enum Kind {
    INVALID,
    TOO_LONG,
    BAD_KEY,
    NOT_FOUND,
    NO_CREDIT,
    THROTTLED,
    INTERNAL,
    OVERLOADED
  }

  final Kind kind;
  final Duration retryAfter;

  Rejection(Kind kind, String message) {
    this(kind, message, Duration.ZERO);
  }

  private Rejection(Kind kind, String message, Duration retryAfter) {
    super(message, null, false, false);
    this.kind = kind;
    this.retryAfter = retryAfter;
  }

  static Rejection throttled(Duration retryAfter) {
    return new Rejection(Kind.THROTTLED, "Rate limit reached. Try again later.", retryAfter);
  }

  static void unless(boolean valid, String message) {
    if (!valid) {
      throw new Rejection(Kind.INVALID, message);
    }
  }

  long retryAfterMillis() {
    return retryAfter.plusNanos(999_999).toMillis();
  }

  long retryAfterSeconds() {
    return (retryAfterMillis() + 999) / 1000;
  }
}
