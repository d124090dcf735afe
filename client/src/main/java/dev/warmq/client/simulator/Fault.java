package dev.warmq.client.simulator;

/** What can go wrong with a call. The first three are not billed; the others are. */
public enum Fault {
  /** A 400 that does not say what is wrong. */
  BAD_REQUEST,
  /** A 500. */
  SERVER_ERROR,
  /** The vendor's status for being overloaded. */
  OVERLOADED,
  /** The connection closes where the reply was due. */
  DROPPED,
  /** The answer is cut-off JSON, though the reply calls it finished. */
  GARBLED,
  /** A 200 with a proxy's page. */
  HTML,
  /** A 200 with usage but no choices, content or candidates. */
  NO_ANSWER,
  /** A good answer without usage. */
  NO_USAGE,
  /** A flex call is served, and billed, at the standard tier. */
  STANDARD_TIER,
  /** The reply is late by {@link Faults#slowBy}. */
  SLOW
}
