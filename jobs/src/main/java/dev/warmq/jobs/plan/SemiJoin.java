package dev.warmq.jobs.compare;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.journal.AttemptBytes;
import dev.warmq.jobs.plan.PlannedRow;
import dev.warmq.jobs.shuffle.SortedShuffle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/** Keeps what belongs to certain requests, in one shuffle and constant memory. */
final class Among {
  private static final byte WANTED = 0;
  private static final byte CANDIDATE = 1;

  private Among() {}

  static JavaRDD<PlannedRow> rows(JavaRDD<PlannedRow> rows, JavaRDD<Hash> requests) {
    JavaPairRDD<byte[], byte[]> keyed =
        rows.filter(row -> row.request() != null)
            .mapToPair(
                row -> pair(Objects.requireNonNull(row.request()), CANDIDATE, row.carried()));
    return keep(keyed, requests)
        .map(kept -> new PlannedRow(kept._2(), Hash.read(ByteBuffer.wrap(kept._1())), null));
  }

  static JavaRDD<Attempt> attempts(JavaRDD<Attempt> attempts, JavaRDD<Hash> requests) {
    JavaPairRDD<byte[], byte[]> keyed =
        attempts.mapToPair(
            attempt -> pair(attempt.request(), CANDIDATE, AttemptBytes.encode(attempt)));
    return keep(keyed, requests).map(kept -> AttemptBytes.decode(kept._2()));
  }

  private static JavaRDD<Tuple2<byte[], byte[]>> keep(
      JavaPairRDD<byte[], byte[]> candidates, JavaRDD<Hash> requests) {
    JavaPairRDD<byte[], byte[]> both =
        candidates.union(requests.mapToPair(request -> pair(request, WANTED, new byte[0])));
    return SortedShuffle.byLeadingHash(both, Math.max(1, candidates.getNumPartitions()))
        .mapPartitions(Among::afterTheirMarks);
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
