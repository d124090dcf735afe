package dev.warmq.jobs.shuffle;

/** Reads sorted records. Each key must be followed by its value, before the next key. */
interface Run {
  boolean hasNext();

  byte[] nextKey();

  byte[] value();
}
