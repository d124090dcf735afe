package dev.warmq.jobs.order;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.shuffle.SortedShuffle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.LongAccumulator;
import scala.Tuple2;

/**
 * Chooses the order of each prompt's movable segments, so that prompts share long prefixes. The
 * choice depends on the set of items alone, not on their order or partitions.
 *
 * <p>A permutation covers the whole path: {@code permutation[i]} is the index, in the item, of the
 * segment to send at position {@code i}. Segments that share nothing keep their given order.
 */
public final class SharedOrder {
  /** The segments that one task holds in memory at a time, at about 60 bytes each. */
  private static final int PIECE_SEGMENTS = 3_000_000;

  private static final int CENSUS_WIDTH = 1 << 20;
  private static final int VOTES_WIDTH = 1 << 23;

  private SharedOrder() {}

  /** The segments from {@code from} up to, but without, {@code to}, whose order is free. */
  public record Span(int from, int to) {}

  /**
   * One prompt.
   *
   * @param key opaque; it comes back with the permutation
   * @param digests of the whole path
   * @param sizes of the whole path, in bytes
   * @param movable in path order
   */
  public record Item(byte[] key, List<Hash> digests, int[] sizes, List<Span> movable) {}

  /**
   * Gives each item's key and permutation. It evaluates {@code items} once, straight away.
   *
   * @param minimumBytes about the shortest prefix that the provider caches
   */
  public static JavaPairRDD<byte[], int[]> choose(JavaRDD<Item> items, long minimumBytes) {
    return choose(items, minimumBytes, PIECE_SEGMENTS);
  }

  /** Gives the permutations of a few items, such as a sample, in their order and without Spark. */
  public static List<int[]> choose(List<Item> items, long minimumBytes) {
    List<SegmentPath> paths = items.stream().map(SegmentPath::of).toList();
    while (paths.stream().anyMatch(SegmentPath::hasSpan)) {
      Map<Long, List<SegmentPath>> groups = new HashMap<>();
      for (SegmentPath path : paths) {
        groups.computeIfAbsent(path.prefix(), prefix -> new ArrayList<>()).add(path);
      }
      groups.values().forEach(group -> Piece.order(group, minimumBytes));
    }
    return paths.stream().map(SegmentPath::permutation).toList();
  }

  static JavaPairRDD<byte[], int[]> choose(
      JavaRDD<Item> items, long minimumBytes, int pieceSegments) {
    int partitions = Math.max(items.getNumPartitions(), items.context().defaultParallelism());
    JavaRDD<SegmentPath> paths = items.map(SegmentPath::of);
    LongAccumulator laterSpans;
    // One round orders one span, which then is part of the prefix of the next.
    do {
      laterSpans = items.context().longAccumulator();
      paths =
          SortedShuffle.of(
                  route(store(paths, partitions), pieceSegments, laterSpans),
                  partitions,
                  route -> Route.partition(route, partitions))
              .mapPartitions(sorted -> new Pieces(sorted, pieceSegments, minimumBytes));
    } while (!laterSpans.isZero());
    return paths.mapToPair(path -> new Tuple2<>(path.key(), path.permutation()));
  }

  private static JavaPairRDD<byte[], byte[]> route(
      JavaRDD<SegmentPath> paths, int pieceSegments, LongAccumulator laterSpans) {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(paths.context());
    Sketch counted =
        Sketch.of(
            paths,
            CENSUS_WIDTH,
            (path, into) -> {
              Buckets.countInCensus(path, into);
              if (path.hasLaterSpan()) {
                laterSpans.add(1);
              }
            });
    if (counted.highest() <= pieceSegments) {
      return paths.mapToPair(path -> new Tuple2<>(Route.of(path, 0, 0), path.bytes()));
    }
    Broadcast<int[]> census = spark.broadcast(counted.counters());
    Sketch.Counter voter =
        (path, into) -> new Buckets(path, new Sketch(census.value()), pieceSegments).vote(into);
    Broadcast<int[]> votes = spark.broadcast(Sketch.of(paths, VOTES_WIDTH, voter).counters());
    return paths.mapToPair(
        path -> {
          Buckets buckets = new Buckets(path, new Sketch(census.value()), pieceSegments);
          int bucket = buckets.elect(new Sketch(votes.value()));
          return new Tuple2<>(Route.of(path, bucket, buckets.lead()), path.bytes());
        });
  }

  /** A shuffle's files serve all passes of a round, and leave nothing cached in the session. */
  private static JavaRDD<SegmentPath> store(JavaRDD<SegmentPath> paths, int partitions) {
    JavaPairRDD<byte[], byte[]> spread =
        paths.mapToPair(
            path ->
                new Tuple2<>(
                    ByteBuffer.allocate(Long.BYTES).putLong(path.fingerprint()).array(),
                    path.bytes()));
    return SortedShuffle.byLeadingHash(spread, partitions).values().map(SegmentPath::read);
  }
}
