package dev.warmq.jobs.journal;

import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;

/**
 * An immutable Parquet file of attempts.
 *
 * @param id never used for other content
 * @param charged for each run that it holds attempts of, what they count against a budget, in USD
 * @param answeredRuns those of the runs that have an answer in it
 */
public record Segment(
    String id, long bytes, Map<String, BigDecimal> charged, Set<String> answeredRuns)
    implements Source {
  static final String FOLDER = "journal/segments";
  static final String SUFFIX = ".parquet";

  static String path(String id) {
    return FOLDER + "/" + id + SUFFIX;
  }

  @Override
  public Set<String> runs() {
    return charged.keySet();
  }

  @Override
  public AttemptReader open(OutputFolder folder, boolean withText) throws IOException {
    return new SegmentReader(folder, this, withText);
  }
}
