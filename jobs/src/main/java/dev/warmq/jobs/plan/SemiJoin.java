package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.shuffle.SortedShuffle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** Keeps what belongs to certain requests, in one shuffle and constant memory. */
public final class SemiJoin {
  private static final byte WANTED = 0;
  private static final byte CANDIDATE = 1;

  private SemiJoin() {}

  /** The candidates, each a value under its request, whose request is one of these. */
  public static JavaRDD<Tuple2<Hash, byte[]>> keep(
      JavaRDD<Tuple2<Hash, byte[]>> candidates, JavaRDD<Hash> requests) {
    JavaPairRDD<byte[], byte[]> both =
        candidates
            .mapToPair(candidate -> pair(candidate._1(), CANDIDATE, candidate._2()))
            .union(requests.mapToPair(request -> pair(request, WANTED, new byte[0])));
    return SortedShuffle.byLeadingHash(both, Math.max(1, candidates.getNumPartitions()))
        .mapPartitions(SemiJoin::afterTheirMarks)
        .map(kept -> new Tuple2<>(Hash.read(ByteBuffer.wrap(kept._1())), kept._2()));
  }

  private static Iterator<Tuple2<byte[], byte[]>> afterTheirMarks(
      Iterator<Tuple2<byte[], byte[]>> sorted) {
    byte[] wanted = new byte[Hash.BYTES + 1];
    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(sorted, 0), false)
        .filter(
            pair -> {
              if (pair._1()[Hash.BYTES] == CANDIDATE) {
                return Arrays.equals(wanted, pair._1());
              }
              System.arraycopy(pair._1(), 0, wanted, 0, Hash.BYTES);
              wanted[Hash.BYTES] = CANDIDATE;
              return false;
            })
        .iterator();
  }

  private static Tuple2<byte[], byte[]> pair(Hash request, byte kind, byte[] value) {
    return new Tuple2<>(
        request.write(ByteBuffer.allocate(Hash.BYTES + 1)).put(kind).array(), value);
  }
}
