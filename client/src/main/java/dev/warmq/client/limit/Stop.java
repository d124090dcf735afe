package dev.warmq.client.limit;

import java.io.Serializable;

/** Why a run ended with requests still pending. Running it again resumes. */
public record Stop(Reason reason, String detail) implements Serializable {
  /** The kinds of stop. */
  public enum Reason {
    BUDGET,
    /** A bad key, an unknown model, spent credit, a quota, or requests that mostly fail. */
    PROVIDER,
    OUTAGE,
    /** Answers could not be stored. */
    STORAGE,
    /** An unexpected error, or whatever ran the dispatchers gave up on them. */
    ABORTED,
    /** A signal, an alert or the caller asked for it. */
    REQUESTED
  }
}
