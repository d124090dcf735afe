package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.jobs.render.Renderer;
import dev.warmq.jobs.shuffle.SortedShuffle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The second pass over the input. Each request sends a ticket to the partition that holds its row;
 * there the row is rendered again, and its new text is shuffled to the request's rank.
 */
final class QueueBuilder {
  private QueueBuilder() {}

  static Queue build(
      PrefixTree tree, JavaRDD<InternalRow> rows, Renderer renderer, int partitions) {
    List<Cut> cuts = Cut.choose(tree, partitions);
    long[] starts =
        LongStream.concat(LongStream.of(0), cuts.stream().mapToLong(Cut::rank)).toArray();
    long end = tree.stats().requests();
    JavaPairRDD<byte[], byte[]> texts =
        JavaPairRDD.fromJavaRDD(
            rows.zipPartitions(
                tickets(tree, starts, rows.getNumPartitions()),
                (partition, tickets) ->
                    Iterators.generate(new Pass(partition, tickets, renderer))));
    JavaRDD<Request> requests =
        shuffleNow(texts, starts)
            .mapPartitionsWithIndex(
                (index, sorted) ->
                    FrontCoding.decode(
                        sorted, starts[index], index + 1 < starts.length ? starts[index + 1] : end),
                false);
    Set<Hash> spanning =
        cuts.stream()
            .map(Cut::spanning)
            .filter(Objects::nonNull)
            .collect(Collectors.toUnmodifiableSet());
    return new Queue(requests, spanning);
  }

  private static JavaPairRDD<byte[], byte[]> tickets(
      PrefixTree tree, long[] starts, int inputPartitions) {
    JavaPairRDD<byte[], byte[]> byLocator =
        tree.placed()
            .mapToPair(
                placed ->
                    new Tuple2<>(
                        ByteBuffer.allocate(Long.BYTES).putLong(placed.outline().locator()).array(),
                        Ticket.of(placed, Arrays.binarySearch(starts, placed.rank()) >= 0)
                            .encode()));
    return SortedShuffle.of(byLocator, inputPartitions, key -> Locator.partition(locatorOf(key)));
  }

  /**
   * Reads an extra, empty partition, which makes Spark write the whole shuffle. So whatever is
   * wrong with the input comes out here, and not in the job that spends money.
   */
  private static JavaRDD<Tuple2<byte[], byte[]>> shuffleNow(
      JavaPairRDD<byte[], byte[]> texts, long[] starts) {
    JavaRDD<Tuple2<byte[], byte[]>> shuffled =
        SortedShuffle.of(
                texts,
                starts.length + 1,
                key -> PrefixTree.rangeOf(Arrays.binarySearch(starts, FrontCoding.rankOf(key))) - 1)
            .rdd()
            .toJavaRDD();
    shuffled.collectPartitions(new int[] {starts.length});
    return Partitions.slice(shuffled, 0, starts.length);
  }

  private static long locatorOf(byte[] key) {
    return ByteBuffer.wrap(key).getLong();
  }

  private static final class Pass implements Iterators.Source<Tuple2<byte[], byte[]>> {
    private final RowReader rows;
    private final Iterator<Tuple2<byte[], byte[]>> tickets;
    private final Renderer renderer;

    Pass(Iterator<InternalRow> rows, Iterator<Tuple2<byte[], byte[]>> tickets, Renderer renderer) {
      this.rows = new RowReader(rows);
      this.tickets = tickets;
      this.renderer = renderer;
    }

    @Override
    public @Nullable Tuple2<byte[], byte[]> next() {
      if (!tickets.hasNext()) {
        return null;
      }
      Tuple2<byte[], byte[]> located = tickets.next();
      Ticket ticket = Ticket.decode(located._2());
      InternalRow row = rows.skipTo(Locator.index(locatorOf(located._1())));
      return FrontCoding.encode(ticket, ticket.render(renderer, row));
    }
  }
}
