package dev.warmq.jobs.plan;

import dev.warmq.jobs.shuffle.SortedShuffle;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Requests sorted by path, which lays their prefix tree out depth first. */
final class PrefixTree {
  private static final int SAMPLES_PER_PARTITION = 48;

  private final JavaRDD<byte[]> sorted;
  private final List<Summary> summaries;
  private final Edges[] edges;
  private final TreeStats stats;
  private final int commonDepth;

  /**
   * A request among its neighbours.
   *
   * @param rank its position in the whole order
   * @param sharedBefore how many segments it shares with the request before it
   * @param groupDepth the most that it shares with any request
   */
  record Placed(Outline outline, long rank, int sharedBefore, int groupDepth) {}

  /** What a partition cannot see of its surroundings. */
  private record Edges(long firstRank, int sharedBefore, int sharedAfter) implements Serializable {}

  private record Summary(
      long count,
      @Nullable PrefixPath first,
      @Nullable PrefixPath last,
      @Nullable Outline earliest,
      TreeTally tally)
      implements Serializable {}

  /** Sorts {@code count} encoded outlines of distinct requests, and measures their tree. */
  static PrefixTree of(JavaRDD<byte[]> outlines, long count, int partitions, Storage storage) {
    List<Outline> bounds = bounds(outlines, count, partitions);
    byte[][] keys = bounds.stream().map(Outline::sortKey).toArray(byte[][]::new);
    PrefixPath[] paths = bounds.stream().map(Outline::path).toArray(PrefixPath[]::new);
    JavaRDD<byte[]> sorted =
        storage.persist(
            "sorted requests",
            SortedShuffle.of(
                    outlines.mapToPair(
                        encoded -> new Tuple2<>(Outline.decode(encoded).sortKey(), encoded)),
                    keys.length + 1,
                    key -> rangeOf(Arrays.binarySearch(keys, key, Arrays::compareUnsigned)))
                .values());
    return new PrefixTree(
        sorted,
        Summaries.collect(sorted, (index, partition) -> summarize(partition, index, paths)));
  }

  /** The range that a key falls in, from a binary search among the starts of all but the first. */
  static int rangeOf(int searchResult) {
    return Math.abs(searchResult + 1);
  }

  private PrefixTree(JavaRDD<byte[]> sorted, List<Summary> summaries) {
    this.sorted = sorted;
    this.summaries = summaries;
    this.stats = TreeTally.total(summaries.stream().map(Summary::tally).toList());
    this.edges = new Edges[summaries.size()];
    PrefixPath first = null;
    PrefixPath last = null;
    int previous = 0;
    long rank = 0;
    for (int i = 0; i < edges.length; i++) {
      Summary summary = summaries.get(i);
      int shared = sharedDepth(last, summary.first());
      edges[i] = new Edges(rank, shared, 0);
      if (summary.count() > 0) {
        edges[previous] =
            new Edges(edges[previous].firstRank(), edges[previous].sharedBefore(), shared);
        first = first == null ? summary.first() : first;
        last = summary.last();
        previous = i;
        rank += summary.count();
      }
    }
    this.commonDepth = sharedDepth(first, last);
  }

  TreeStats stats() {
    return stats;
  }

  /** How many leading segments all requests share. */
  int commonDepth() {
    return commonDepth;
  }

  /** The request whose row comes first in the input. */
  Optional<Outline> earliest() {
    return summaries.stream()
        .map(Summary::earliest)
        .filter(Objects::nonNull)
        .min(Comparator.comparingLong(Outline::locator));
  }

  /** The depths, rising, at which other requests part from this one's path. */
  List<Integer> forksOn(Outline request) {
    BitSet depths = new BitSet();
    Summaries.collect(sorted, (index, partition) -> forksOn(request, partition))
        .forEach(depths::or);
    depths.clear(0);
    return depths.stream().boxed().toList();
  }

  private static BitSet forksOn(Outline request, Iterator<byte[]> partition) {
    BitSet depths = new BitSet();
    while (partition.hasNext()) {
      Outline other = Outline.decode(partition.next());
      if (!other.hash().equals(request.hash())) {
        depths.set(request.path().sharedDepth(other.path()));
      }
    }
    return depths;
  }

  JavaRDD<Placed> placed() {
    Edges[] all = edges;
    return sorted.mapPartitionsWithIndex(
        (index, partition) -> Iterators.generate(new Neighbours(partition, all[index])), false);
  }

  /** Request hashes are uniform, so choosing by hash is a fair sample that every rerun repeats. */
  private static List<Outline> bounds(JavaRDD<byte[]> outlines, long count, int partitions) {
    if (partitions == 1) {
      return List.of();
    }
    long stride = Math.max(1, count / ((long) partitions * SAMPLES_PER_PARTITION));
    List<Outline> sample =
        outlines.filter(encoded -> Outline.hashOf(encoded).low() % stride == 0).collect().stream()
            .map(Outline::decode)
            .sorted(Comparator.comparing(Outline::sortKey, Arrays::compareUnsigned))
            .toList();
    int ranges = Math.min(partitions, sample.size());
    List<Outline> bounds = new ArrayList<>();
    for (long i = 1; i < ranges; i++) {
      bounds.add(sample.get((int) (i * sample.size() / ranges)));
    }
    return bounds;
  }

  private static Summary summarize(Iterator<byte[]> partition, int index, PrefixPath[] bounds) {
    TreeTally tally = new TreeTally();
    TreeTally.Walk walk =
        tally
        .new Walk(
            Arrays.asList(bounds)
                .subList(Math.max(0, index - 1), Math.min(bounds.length, index + 1)));
    PrefixPath first = null;
    PrefixPath last = null;
    Outline earliest = null;
    long count = 0;
    while (partition.hasNext()) {
      Outline outline = Outline.decode(partition.next());
      if (earliest == null || outline.locator() < earliest.locator()) {
        earliest = outline;
      }
      last = outline.path();
      first = first == null ? last : first;
      walk.add(last);
      count++;
    }
    walk.finish();
    return new Summary(count, first, last, earliest, tally);
  }

  private static int sharedDepth(@Nullable PrefixPath one, @Nullable PrefixPath other) {
    return one == null || other == null ? 0 : one.sharedDepth(other);
  }

  private static final class Neighbours implements Iterators.Source<Placed> {
    private final Iterator<byte[]> partition;
    private final int sharedAfterLast;
    private @Nullable Outline ahead;
    private long rank;
    private int sharedBefore;

    Neighbours(Iterator<byte[]> partition, Edges edges) {
      this.partition = partition;
      this.sharedAfterLast = edges.sharedAfter();
      this.rank = edges.firstRank();
      this.sharedBefore = edges.sharedBefore();
      this.ahead = read();
    }

    @Override
    public @Nullable Placed next() {
      Outline outline = ahead;
      if (outline == null) {
        return null;
      }
      ahead = read();
      int sharedAfter = ahead == null ? sharedAfterLast : outline.path().sharedDepth(ahead.path());
      Placed placed =
          new Placed(outline, rank++, sharedBefore, Math.max(sharedBefore, sharedAfter));
      sharedBefore = sharedAfter;
      return placed;
    }

    private @Nullable Outline read() {
      return partition.hasNext() ? Outline.decode(partition.next()) : null;
    }
  }
}
