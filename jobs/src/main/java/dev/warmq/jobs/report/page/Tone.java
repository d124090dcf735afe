package dev.warmq.jobs.report.page;

/** A colour by its meaning. Each has a class of the same name in the style sheet. */
public enum Tone {
  MAIN,
  GOOD,
  WARN,
  BAD,
  MUTED
}
