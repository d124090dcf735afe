package dev.warmq.jobs.lock;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a job's prompt compares with its lock file.
 *
 * @param lockedVersion null when there is no lock file
 * @param overBudget a sentence for each region whose fixed text is over its budget
 */
public record LockCheck(
    Path file,
    @Nullable Integer lockedVersion,
    int version,
    List<Change> changes,
    List<String> overBudget) {

  /** Whether the prefix changed without a higher version. */
  public boolean broken() {
    return lockedVersion != null && !changes.isEmpty() && version <= lockedVersion;
  }

  /** Whether {@code lock --check} succeeds. */
  public boolean passed() {
    return lockedVersion != null && !broken() && overBudget.isEmpty();
  }

  /** The verdict and its reasons, for a person to read. */
  public String describe() {
    List<String> lines = new ArrayList<>(List.of(verdict()));
    changes.forEach(change -> lines.add(change.toString()));
    lines.addAll(overBudget);
    return String.join("\n", lines);
  }

  private String verdict() {
    if (lockedVersion == null) {
      return "%s does not exist. Write it with 'warmq lock'.".formatted(file);
    } else if (broken()) {
      return ("The prefix changed without a new version, and every answer would be bought again. "
              + "Undo the change, or set prompt.version to %s and update %s with 'warmq lock'.")
          .formatted(lockedVersion + 1, file);
    } else if (version != lockedVersion) {
      return "%s records version %s, and the job has version %s. Update it with 'warmq lock'."
          .formatted(file, lockedVersion, version);
    }
    return "The prefix matches %s, at version %s.".formatted(file, version);
  }
}
