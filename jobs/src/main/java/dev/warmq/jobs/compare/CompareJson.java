package dev.warmq.jobs.compare;

import dev.warmq.jobs.report.SummaryJson;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.util.List;

/** The file {@code compare.json}. */
final class CompareJson {
  static final String PATH = "compare.json";

  private CompareJson() {}

  static void write(OutputFolder folder, List<Entry> entries) throws IOException {
    folder.write(PATH, SummaryJson.write(entries));
  }
}
