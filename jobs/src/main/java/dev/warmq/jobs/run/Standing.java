package dev.warmq.jobs.run;

import dev.warmq.client.limit.Stop;
import dev.warmq.jobs.output.ResultCounts;
import dev.warmq.jobs.output.ResultRow;
import dev.warmq.jobs.output.Results;
import dev.warmq.jobs.plan.Sample;
import dev.warmq.jobs.report.Monitor;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The rows by which a run is judged: all of them, or those of its sample. */
public record Standing(long rows, long failed, long pending) {
  static Standing of(ResultCounts counts) {
    return new Standing(counts.rows(), counts.failed(), counts.pending());
  }

  static Standing of(Results results, Sample sample) {
    Map<String, Long> byStatus =
        results
            .rows()
            .mapToPair(
                row -> new Tuple2<>(String.valueOf(row.row().request()), row.status().name()))
            .join(sample.requests().mapToPair(hash -> new Tuple2<>(hash.toString(), true)))
            .map(joined -> joined._2()._1())
            .countByValue();
    long failed = byStatus.getOrDefault(ResultRow.Status.FAILED.name(), 0L);
    long pending = byStatus.getOrDefault(ResultRow.Status.PENDING.name(), 0L);
    return new Standing(
        byStatus.getOrDefault(ResultRow.Status.OK.name(), 0L) + failed + pending, failed, pending);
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
