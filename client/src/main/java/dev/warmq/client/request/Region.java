package dev.warmq.client.request;

import java.util.Locale;

/** The parts of a prompt, in the order in which they are sent. */
public enum Region {
  TOOLS,
  SCHEMA,
  SYSTEM,
  EXAMPLES,
  CONTEXT,
  HISTORY,
  CHUNKS,
  FIELDS,
  TASK;

  /** The region's key in a job file. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
