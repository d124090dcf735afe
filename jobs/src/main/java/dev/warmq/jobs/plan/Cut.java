package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.plan.PrefixTree.Placed;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A boundary between two partitions of the queue.
 *
 * @param rank the first request after it
 * @param sharedDepth the length in segments of the prefix that it splits
 * @param offset how far it is from where it would make equal shares
 */
record Cut(long rank, PrefixPath path, int sharedDepth, long offset) implements Serializable {

  /** A cut may move by a partition's size over this, to split a shorter prefix. */
  private static final int SLACK_DIVISOR = 50;

  private static final Comparator<Cut> BEST_FIRST =
      Comparator.<Cut>comparingLong(cut -> cut.path.bytes(cut.sharedDepth))
          .thenComparingLong(Cut::offset)
          .thenComparingLong(Cut::rank);

  /** Cuts the order into nearly equal shares, at most {@code partitions} and none of them empty. */
  static List<Cut> choose(PrefixTree tree, int partitions) {
    long requests = tree.stats().requests();
    int shares = (int) Math.min(partitions, requests);
    if (shares <= 1) {
      return List.of();
    }
    long[] even = IntStream.range(1, shares).mapToLong(i -> i * requests / shares).toArray();
    long slack = requests / shares / SLACK_DIVISOR;
    List<Cut[]> candidates =
        Summaries.collect(tree.placed(), (index, partition) -> best(partition, even, slack));
    return IntStream.range(0, even.length)
        .mapToObj(
            i ->
                candidates.stream()
                    .map(found -> found[i])
                    .filter(Objects::nonNull)
                    .min(BEST_FIRST)
                    .orElseThrow())
        .toList();
  }

  /** Names the prefix that the requests on both sides share, if there is one. */
  @Nullable Hash spanning() {
    return sharedDepth == 0 ? null : path.prefix(sharedDepth);
  }

  /** For each even cut, the best place near it that this partition has, or null. */
  private static Cut[] best(Iterator<Placed> partition, long[] even, long slack) {
    Cut[] best = new Cut[even.length];
    while (partition.hasNext()) {
      Placed placed = partition.next();
      int i = PrefixTree.rangeOf(Arrays.binarySearch(even, placed.rank() + slack)) - 1;
      if (i >= 0 && placed.rank() <= even[i] + slack) {
        long offset = Math.abs(placed.rank() - even[i]);
        Cut cut = new Cut(placed.rank(), placed.outline().path(), placed.sharedBefore(), offset);
        if (best[i] == null || BEST_FIRST.compare(cut, best[i]) < 0) {
          best[i] = cut;
        }
      }
    }
    return best;
  }
}
