package dev.warmq.jobs.advice;

import dev.warmq.jobs.report.Figures;

/**
 * A fault of a prompt and its remedy. Savings are those of one run over the whole input. The texts
 * quote the job file, but no row.
 *
 * @param savesUsd what the edit adds to the savings of the other findings' edits
 * @param savesAloneUsd what it saves if it is the only one made
 */
public record Finding(
    Kind kind, String problem, String edit, double savesUsd, double savesAloneUsd) {
  private static final double NOTICEABLE_DIFFERENCE = 0.1;

  public enum Kind {
    VARIES_BEFORE_REPEATS,
    REPEATED_IN_TASK,
    ID_OR_TIME_IN_PREFIX,
    WHITESPACE,
    UNDER_MINIMUM,
    SHARED_ORDER_HELPS,
    TOO_LITTLE_OVERLAP
  }

  /** The savings as a sentence. */
  public String saving() {
    if (kind == Kind.TOO_LITTLE_OVERLAP) {
      return "Nothing to save.";
    }
    return Math.abs(savesUsd - savesAloneUsd) <= NOTICEABLE_DIFFERENCE * savesUsd
        ? "Saves about %s.".formatted(Figures.usd(savesUsd))
        : "Saves about %s once the other edits are made, and %s alone."
            .formatted(
                Figures.usd(savesUsd),
                savesAloneUsd < NOTICEABLE_DIFFERENCE * NOTICEABLE_DIFFERENCE * savesUsd
                    ? "nothing"
                    : Figures.usd(savesAloneUsd));
  }
}
