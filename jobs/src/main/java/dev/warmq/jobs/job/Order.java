package dev.warmq.jobs.job;

import java.util.Locale;

/** How a row's chunks or fields are ordered. */
public enum Order {
  /** Chunks by source and chunk id. */
  CANONICAL,
  /** Chunks as the row lists them. */
  RETRIEVED,
  /** Fields as the job lists them. */
  GIVEN,
  /** Whatever makes rows share the longest prefixes. */
  SHARED;

  /** The value of {@code order} in a job file. It is part of every request hash. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
