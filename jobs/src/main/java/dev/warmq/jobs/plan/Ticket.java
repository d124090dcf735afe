package dev.warmq.jobs.plan;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.plan.PrefixTree.Placed;
import dev.warmq.jobs.render.Rendered;
import dev.warmq.jobs.render.Renderer;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Asks the second pass for one row's text.
 *
 * @param keptDepth how many segments the request before it in the queue supplies
 */
record Ticket(long rank, Hash hash, int keptDepth, int groupDepth, int[] order)
    implements Serializable {

  static Ticket of(Placed placed, boolean startsPartition) {
    Outline outline = placed.outline();
    return new Ticket(
        placed.rank(),
        outline.hash(),
        startsPartition ? 0 : placed.sharedBefore(),
        placed.groupDepth(),
        outline.order());
  }

  static Ticket decode(byte[] encoded) {
    ByteBuffer from = ByteBuffer.wrap(encoded);
    return new Ticket(
        from.getLong(), Hash.read(from), from.getInt(), from.getInt(), Fields.getInts(from));
  }

  byte[] encode() {
    ByteBuffer to =
        ByteBuffer.allocate(Long.BYTES + Hash.BYTES + 2 * Integer.BYTES + Fields.sizeOf(order));
    hash.write(to.putLong(rank)).putInt(keptDepth).putInt(groupDepth);
    return Fields.put(to, order).array();
  }

  /** Renders the row again, and refuses to pass other text off under the planned hash. */
  List<Segment> render(Renderer renderer, @Nullable InternalRow row) {
    if (row != null
        && renderer.render(row) instanceof Rendered.Prompt prompt
        && prompt.hash().equals(hash)) {
      return order.length == 0
          ? prompt.segments()
          : Arrays.stream(order).mapToObj(prompt.segments()::get).toList();
    }
    throw new ConfigException(
        "The rows of %s changed while warmq was reading them. Run again once the input is complete."
            .formatted(RowReader.source()));
  }
}
