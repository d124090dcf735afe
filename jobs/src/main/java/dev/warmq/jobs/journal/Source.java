package dev.warmq.jobs.journal;

import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.io.Serializable;
import java.util.Set;

/** A part of the journal. No attempt is in two parts. */
sealed interface Source extends Serializable permits Log, Segment {
  long bytes();

  /** The runs whose attempts it holds. */
  Set<String> runs();

  /** Gives each attempt once, with its ending if it has one. */
  AttemptReader open(OutputFolder folder, boolean withText) throws IOException;
}
