package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.plan.PrefixTree.Placed;
import dev.warmq.jobs.shuffle.SortedShuffle;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Puts the groups in a seeded random order and takes requests from the front, so only the last
 * group is cut. The order follows from the prompts' text alone, so it is the same for every
 * provider, and a larger sample contains a smaller one.
 */
final class Sampler {
  private Sampler() {}

  /** Gives the encoded outlines of {@code size} requests, or of all if there are fewer. */
  static JavaRDD<byte[]> choose(
      PrefixTree tree, long size, long seed, int partitions, Storage storage) {
    int commonDepth = tree.commonDepth();
    JavaRDD<byte[]> drawn =
        SortedShuffle.byLeadingHash(
                tree.placed()
                    .mapToPair(
                        placed ->
                            new Tuple2<>(
                                lot(placed, commonDepth, seed), placed.outline().encode())),
                partitions)
            .values();
    List<Long> counts = Summaries.collect(drawn, (index, all) -> count(all));
    long[] quotas = new long[counts.size()];
    long left = size;
    for (int i = 0; i < quotas.length; i++) {
      quotas[i] = Math.min(left, counts.get(i));
      left -= quotas[i];
    }
    return storage.persist(
        "sample", drawn.mapPartitionsWithIndex((index, all) -> take(all, quotas[index]), false));
  }

  /** Sharing just what all share, such as the system prompt, does not tie requests together. */
  private static byte[] lot(Placed placed, int commonDepth, long seed) {
    PrefixPath path = placed.outline().path();
    int groupDepth = placed.groupDepth() > commonDepth ? placed.groupDepth() : path.depth();
    ByteBuffer lot = ByteBuffer.allocate(3 * Hash.BYTES);
    path.salted(seed, groupDepth).write(lot);
    path.salted(seed, path.depth()).write(lot);
    return placed.outline().hash().write(lot).array();
  }

  private static long count(Iterator<byte[]> all) {
    long count = 0;
    for (; all.hasNext(); all.next()) {
      count++;
    }
    return count;
  }

  private static Iterator<byte[]> take(Iterator<byte[]> all, long quota) {
    long[] left = {quota};
    return Iterators.generate(() -> left[0]-- > 0 ? all.next() : null);
  }
}
