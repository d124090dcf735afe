package dev.warmq.client.call;

/** Why an attempt gave no answer. */
public enum Cause {
  /** The answer is not JSON, or does not fit the schema. */
  INVALID(Outcome.INVALID),
  /** The answer reached the output cap. */
  TRUNCATED(Outcome.TRUNCATED),
  /** The model or a content filter declined this text. */
  REFUSED(Outcome.REFUSED),
  /** The prompt does not fit the model or the request size. */
  TOO_LONG(Outcome.ERROR),
  /** Any other rejection of the request, which may or may not be about its text. */
  REJECTED(Outcome.ERROR),
  /** A success status whose body holds no answer. */
  MALFORMED(Outcome.ERROR),
  THROTTLED(Outcome.THROTTLED),
  /** A passing fault of the provider, such as a 5xx. */
  UNAVAILABLE(Outcome.ERROR),
  /** No request can succeed: a bad key, an unknown model, spent credit or a daily quota. */
  FATAL(Outcome.ERROR),
  /** No connection was made, so nothing was billed. */
  NOT_SENT(Outcome.ERROR),
  /** The connection failed or timed out after the request had gone. */
  LOST(Outcome.UNKNOWN);

  private final Outcome outcome;

  Cause(Outcome outcome) {
    this.outcome = outcome;
  }

  /** Whether the provider, rather than the request, is at fault for the moment. */
  public boolean isOutage() {
    return this == UNAVAILABLE || this == NOT_SENT || this == LOST;
  }

  /** Whether a request that fails so is sent again by every later run. */
  public boolean isSentAgain() {
    return this == REJECTED || this == MALFORMED || isOutage();
  }

  public Outcome outcome() {
    return outcome;
  }
}
