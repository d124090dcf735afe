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

  private Tables() {}

  /**
   * Finishes what a killed run left half published. Call it before any spending.
   *
   * @throws ConfigException if a table's folder holds files that warmq did not write
   */
  public static void prepare(OutputFolder folder, RunLock lock) throws IOException {
    for (String name : List.of(RESULTS, CALLS)) {
      TableFolder table = new TableFolder(folder, name);
      table.requireOurs();
      table.repair(lock);
    }
  }
}
