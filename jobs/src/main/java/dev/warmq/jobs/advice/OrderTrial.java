package dev.warmq.jobs.advice;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.estimate.Traffic;
import dev.warmq.jobs.order.SharedOrder;
import dev.warmq.jobs.plan.Iterators;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaRDD;

/**
 * Tries {@code order: shared} on a bounded sample. A row is drawn by one of its movable segments,
 * as a weighted MinHash picks it, so that rows which have much in common are drawn together.
 */
final class OrderTrial {
  private static final byte[] NO_KEY = {};

  private final List<byte[]> sample;
  private final double minimumBytes;

  /** Takes about {@code rows} of {@code allRows} digests. */
  OrderTrial(JavaRDD<byte[]> digests, Paths paths, long rows, long allRows, double minimumBytes) {
    double rate = (double) rows / allRows;
    // One popular segment can draw any number of rows.
    long most = rate >= 1 ? allRows : 1 + 2 * rows / digests.getNumPartitions();
    this.minimumBytes = minimumBytes;
    this.sample =
        digests
            .mapPartitions(
                all -> {
                  Digest row = paths.newDigest();
                  Paths.Path path = new Paths.Path();
                  long[] room = {most};
                  return Iterators.<byte[]>generate(
                      () -> {
                        while (room[0] > 0 && all.hasNext()) {
                          byte[] digest = all.next();
                          if (lot(paths.fill(row.read(digest), path)) < rate) {
                            room[0]--;
                            return digest;
                          }
                        }
                        return null;
                      });
                })
            .collect();
  }

  /** Changes the whole input's traffic in its given order as reordering changes the sample's. */
  Traffic reorder(Paths paths, Traffic whole) {
    Map<Long, Paths.Path> distinct = new HashMap<>();
    Digest row = paths.newDigest();
    for (byte[] digest : sample) {
      Paths.Path path = paths.fill(row.read(digest), new Paths.Path());
      distinct.put(path.request, path);
    }
    List<Paths.Path> given = new ArrayList<>(distinct.values());
    given.sort(Comparator.comparingLong(path -> path.request));
    List<int[]> orders =
        SharedOrder.choose(given.stream().map(OrderTrial::item).toList(), (long) minimumBytes);
    TreeSketch before = new TreeSketch(minimumBytes, Integer.MAX_VALUE);
    TreeSketch after = new TreeSketch(minimumBytes, Integer.MAX_VALUE);
    for (int i = 0; i < given.size(); i++) {
      before.add(given.get(i));
      after.add(permuted(given.get(i), orders.get(i)));
    }
    return given.isEmpty() ? whole : scaled(whole, before.traffic(), after.traffic());
  }

  private static Traffic scaled(Traffic whole, Traffic before, Traffic after) {
    double scale = (whole.bytes() - whole.readBytes()) / (before.bytes() - before.readBytes());
    double read = whole.readBytes() + scale * (after.readBytes() - before.readBytes());
    double written = whole.writtenBytes() + scale * (after.writtenBytes() - before.writtenBytes());
    double readers = whole.readers() + scale * (after.readers() - before.readers());
    return new Traffic(
        whole.calls(),
        whole.bytes(),
        read,
        Math.max(0, written),
        Math.min(whole.calls(), Math.max(0, readers)));
  }

  private static double lot(Paths.Path path) {
    long chosen = path.request;
    double least = Double.POSITIVE_INFINITY;
    for (SharedOrder.Span span : path.movable) {
      for (int i = span.from(); i < span.to(); i++) {
        double draw = -Math.log(Sketch.position(path.hashes[i])) / path.sizes[i];
        if (draw < least) {
          least = draw;
          chosen = path.hashes[i];
        }
      }
    }
    return Sketch.position(Sketch.mix(1, chosen));
  }

  private static SharedOrder.Item item(Paths.Path path) {
    List<Hash> digests =
        Arrays.stream(path.hashes, 0, path.length)
            .mapToObj(hash -> new Hash(Sketch.mix(1, hash), hash))
            .toList();
    return new SharedOrder.Item(
        NO_KEY, digests, Arrays.copyOf(path.sizes, path.length), path.movable);
  }

  private static Paths.Path permuted(Paths.Path path, int[] order) {
    Paths.Path permuted = new Paths.Path();
    permuted.request = path.request;
    for (int from : order) {
      permuted.add(path.hashes[from], path.sizes[from]);
    }
    return permuted;
  }
}
