package dev.warmq.client.batch;

import dev.warmq.client.call.Cause;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A request to a batch API that failed. An {@code IOException} is always about our own storage. */
final class Trouble extends Exception {
  private static final long serialVersionUID = 1L;

  final Cause why;

  /** Zero without a reply. */
  final int status;

  final Duration retryAfter;

  Trouble(Cause why, int status, @Nullable Duration retryAfter, String detail) {
    super(detail, null, false, false);
    this.why = why;
    this.status = status;
    this.retryAfter = retryAfter == null ? Duration.ZERO : retryAfter;
  }

  static Trouble malformed(String detail) {
    return new Trouble(Cause.MALFORMED, 0, null, detail);
  }

  String detail() {
    return String.valueOf(getMessage());
  }

  /** Whether the provider may have done what was asked all the same. */
  boolean leavesDoubt() {
    return why != Cause.NOT_SENT && (status / 100 != 4 || why == Cause.UNAVAILABLE);
  }

  /** Whether asking again may help. */
  boolean passes() {
    return why.isOutage() || why == Cause.THROTTLED || why == Cause.MALFORMED;
  }
}
