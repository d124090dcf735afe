package dev.warmq.jobs.output;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.util.List;

/** The tables in an output folder. */
public final class Tables {
  public static final String RESULTS = "results";
  public static final String CALLS = "calls";
  public static final String SAMPLE = "sample";
  static final String HISTORY = "history";

  /** Starts the id of each file of {@code results/} that a sample run wrote. */
  static final String FROM_SAMPLE = "sample-";

  private Tables() {}

  /**
   * Finishes what a killed run left half published. Call it before any spending.
   *
   * @throws ConfigException if a table's folder holds files that warmq did not write
   */
  public static void prepare(OutputFolder folder, RunLock lock) throws IOException {
    for (String name : List.of(RESULTS, CALLS, SAMPLE, HISTORY)) {
      TableFolder table = new TableFolder(folder, name);
      table.requireOurs();
      table.repair(lock);
    }
  }

  public static boolean exists(OutputFolder folder, String table) throws IOException {
    return !new TableFolder(folder, table).files().isEmpty();
  }

  /** Whether {@code results/} exists, and is not just that of a sample run. */
  public static boolean holdsFullResults(OutputFolder folder) throws IOException {
    return new TableFolder(folder, RESULTS)
        .files().stream().anyMatch(name -> !name.contains(FROM_SAMPLE));
  }
}
