package dev.warmq.jobs.plan;

import dev.warmq.jobs.order.SharedOrder;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;

/** Moves the movable segments of outlines into the order that shares most. */
final class Reordering {
  private Reordering() {}

  static JavaRDD<byte[]> apply(JavaRDD<byte[]> outlines, long minimumBytes) {
    return SharedOrder.choose(outlines.map(Reordering::item), minimumBytes)
        .map(chosen -> Outline.decode(chosen._1()).reordered(chosen._2()).encode());
  }

  /** The outline travels as the item's key, which saves a join. */
  private static SharedOrder.Item item(byte[] encoded) {
    Outline outline = Outline.decode(encoded);
    PrefixPath path = outline.path();
    int[] movable = outline.movable();
    List<SharedOrder.Span> spans =
        IntStream.range(0, movable.length / 2)
            .mapToObj(i -> new SharedOrder.Span(movable[2 * i], movable[2 * i + 1]))
            .toList();
    return new SharedOrder.Item(
        encoded,
        IntStream.range(0, path.depth()).mapToObj(path::digest).toList(),
        IntStream.range(0, path.depth()).map(path::size).toArray(),
        spans);
  }
}
