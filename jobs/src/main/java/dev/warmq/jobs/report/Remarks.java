package dev.warmq.jobs.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a reader of a run must not miss, on the terminal and on the page alike. */
final class Remarks {
  private Remarks() {}

  enum Level {
    NOTE,
    WARNING,
    ERROR
  }

  record Remark(Level level, String label, String text) {}

  static List<Remark> of(Summary run) {
    List<Remark> remarks = new ArrayList<>();
    if (run.stopReason() != null) {
      remarks.add(new Remark(Level.ERROR, "Stopped", run.stopReason()));
    }
    run.alerts().forEach(alert -> remarks.add(of(alert)));
    coldCache(run).ifPresent(text -> remarks.add(new Remark(Level.WARNING, "Cache", text)));
    Summary.Unknown unknown = run.unknown();
    if (unknown.calls() > 0) {
      remarks.add(
          new Remark(
              Level.WARNING,
              "Unknown",
              "%s gave no usage, and may add up to %s to the bill."
                  .formatted(
                      Figures.count(unknown.calls(), "call"),
                      Figures.usd(unknown.worstCaseUsd()))));
    }
    run.notes().forEach(note -> remarks.add(new Remark(Level.NOTE, "Note", note)));
    return remarks;
  }

  private static Remark of(Summary.Alert alert) {
    String text = alert.message() + " (alerts." + alert.kind() + ")";
    return alert.fatal()
        ? new Remark(Level.ERROR, "Fatal", text)
        : new Remark(Level.WARNING, "Alert", text);
  }

  private static Optional<String> coldCache(Summary run) {
    Double ceiling = run.ceiling();
    if (ceiling == null || ceiling == 0 || run.tokens().cached() > 0) {
      return Optional.empty();
    }
    if (!run.cache().reported()) {
      return Optional.of(
          "The provider never reported on its cache, so every token is counted at the full price."
              + " If it does cache, the real bill may be lower.");
    }
    return run.cache().misses().containsKey("unexpected")
        ? Optional.of(
            "The provider never read from its cache. Check that the model caches, and cache.mode"
                + " and cache.min_tokens in the provider file.")
        : Optional.empty();
  }
}
