package dev.warmq.jobs.plan;

import dev.warmq.client.request.Region;
import java.io.Serializable;
import java.util.Map;

/**
 * What planning found.
 *
 * @param failedRows rows that could not be rendered
 * @param distinct the requests that the other rows come to
 * @param settled those of them that need no call
 * @param staleSettled settled requests that no row of the whole input renders to any more
 * @param regions each region's size in the distinct requests that have it, in the order of sending
 * @param tree of the requests to send
 */
public record PlanStats(
    long rows,
    long failedRows,
    long distinct,
    long settled,
    long staleSettled,
    Map<Region, SizeHistogram> regions,
    TreeStats tree)
    implements Serializable {

  public long toSend() {
    return distinct - settled;
  }

  /** The cached share that a perfect cache reaches on the requests to send. */
  public double ceiling(double bytesPerToken, int minTokens) {
    return tree.ceiling(bytesPerToken, minTokens);
  }
}
