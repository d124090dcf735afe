package dev.warmq.client.call;

/** How an attempt ended, as the {@code outcome} column of {@code calls/} has it. */
public enum Outcome {
  OK,
  INVALID,
  TRUNCATED,
  REFUSED,
  THROTTLED,
  ERROR,
  /** Sent and never answered, so it may have been billed. */
  UNKNOWN
}
