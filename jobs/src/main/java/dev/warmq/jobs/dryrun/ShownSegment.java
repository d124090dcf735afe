package dev.warmq.jobs.dryrun;

import dev.warmq.client.request.Region;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.estimate.Estimator;
import dev.warmq.jobs.plan.Preview;
import dev.warmq.jobs.report.ClosingText;
import dev.warmq.jobs.report.Summaries;
import java.util.ArrayList;
import java.util.List;

/**
 * One segment of the prompt that a plan shows.
 *
 * @param text its start, on one line and safe for a terminal
 * @param prefixBytes the prompt's length up to its end
 * @param shared whether other requests share the prompt up to its end, and part from it there
 * @param breakpoint whether that prefix is also long enough to be cached
 */
public record ShownSegment(
    Region region, String text, int bytes, long prefixBytes, boolean shared, boolean breakpoint) {
  private static final int CHARACTERS = 64;

  static List<ShownSegment> of(Preview preview, Estimator estimator) {
    List<ShownSegment> shown = new ArrayList<>();
    long prefixBytes = 0;
    for (Segment segment : preview.request().segments()) {
      prefixBytes += segment.size();
      boolean shared = preview.forkDepths().contains(shown.size() + 1);
      String line = ClosingText.printable(segment.text()).replaceAll(" +", " ").strip();
      shown.add(
          new ShownSegment(
              segment.region(),
              Summaries.shortened(line, CHARACTERS),
              segment.size(),
              prefixBytes,
              shared,
              shared && prefixBytes >= estimator.minimumBytes()));
    }
    return shown;
  }
}
