package dev.warmq.jobs.run;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.output.Tables;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Refuses an output on which a run would buy answers again or replace another job's. */
public final class OutputGuard {
  private OutputGuard() {}

  /** Throws {@link ConfigException} if the journal is gone, or older than what it gave. */
  static void requireJournal(Journal journal) throws IOException {
    // These first: a live run writes the manifest before any of them.
    OutputFolder folder = journal.folder();
    List<String> runs = folder.runs();
    boolean published =
        Tables.exists(folder, Tables.RESULTS) || Tables.exists(folder, Tables.CALLS);
    String lastRun = journal.lastRun();
    if (lastRun == null && (published || !runs.isEmpty())) {
      throw new ConfigException(
          ("%s is missing, though earlier runs left their files beside it. Without it, every answer"
                  + " would be bought again. Restore it, or name another output.")
              .formatted(folder.location("journal")));
    }
    List<String> later =
        runs.stream().filter(run -> lastRun != null && run.compareTo(lastRun) > 0).toList();
    if (!later.isEmpty()) {
      throw new ConfigException(
          ("%s lacks the runs from %s on, whose answers would be bought again. Restore a newer copy"
                  + " of it, or accept that by deleting their folders from runs/.")
              .formatted(folder.location("journal"), later.get(0)));
    }
  }

  /** Says so if the results there are those of a job with another name. */
  public static Optional<String> otherOwner(Journal journal, List<Summary> earlier, String name)
      throws IOException {
    Optional<String> owner =
        Optional.ofNullable(journal.provenance().job())
            .or(() -> earlier.stream().map(Summary::job).reduce((first, last) -> last))
            .filter(other -> !other.equals(name));
    if (owner.isEmpty() || !Tables.exists(journal.folder(), Tables.RESULTS)) {
      return Optional.empty();
    }
    return Optional.of(
        ("%s holds the results of the job '%s', and this job's name is '%s'. Name another output,"
                + " or run once with --take-over to replace them.")
            .formatted(journal.folder().location(""), owner.get(), name));
  }
}
