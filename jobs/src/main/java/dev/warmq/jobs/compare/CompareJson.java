package dev.warmq.jobs.compare;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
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

  /** How many rows the last comparison saw this provider file reject. */
  static long rejectedRows(OutputFolder folder, String file) throws IOException {
    try {
      return new ObjectMapper()
          .readTree(folder.read(PATH).orElse(new byte[0]))
          .valueStream()
          .filter(entry -> entry.path("file").asText().equals(file))
          .mapToLong(entry -> entry.path("failures").path("rejected").asLong())
          .sum();
    } catch (JacksonException damaged) {
      return 0;
    }
  }
}
