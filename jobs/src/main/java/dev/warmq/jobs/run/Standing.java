package dev.warmq.jobs.run;

import dev.warmq.client.limit.Stop;
import dev.warmq.jobs.output.ResultCounts;
import dev.warmq.jobs.report.Monitor;
import org.jspecify.annotations.Nullable;

/** The rows by which a run is judged: all of them, or those of its sample. */
public record Standing(long rows, long failed, long pending) {
  static Standing of(ResultCounts counts) {
    return new Standing(counts.rows(), counts.failed(), counts.pending());
  }

  /**
   * The stop, unless it came too late to matter. A failed row that was to be sent again still shows
   * as failed, so the pending rows alone do not tell.
   */
  public @Nullable Stop cutShortBy(@Nullable Stop stop, Monitor monitor) {
    return pending == 0 && monitor.sawAllEnd() ? null : stop;
  }

  public Exit exit(double maxFailedShare, boolean cutShort) {
    if (pending > 0 || cutShort) {
      return Exit.STOPPED;
    }
    return failed > 0 && (double) failed / rows > maxFailedShare ? Exit.FAILED_ROWS : Exit.DONE;
  }
}
