package dev.warmq.jobs.render;

/** Ends the rendering of one row. It has no stack trace, since a million rows may fail. */
public final class BadRow extends RuntimeException {
  private static final long serialVersionUID = 1L;

  BadRow(String message) {
    super(message, null, false, false);
  }
}
