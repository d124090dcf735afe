package dev.warmq.jobs.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.journal.AttemptBytes;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.plan.Iterators;
import dev.warmq.jobs.plan.PlannedRow;
import dev.warmq.jobs.shuffle.SortedShuffle;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Iterator;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Joins rows to attempts in one shuffle, whose keys are a hash and a kind. A request's attempts
 * arrive just before its rows. Only the row with the least id so far is held back, so a million
 * equal rows need no more memory than two.
 */
final class ResultJoin implements Iterators.Source<ResultRow> {
  private static final byte ATTEMPT = 0;
  private static final byte ROW = 1;
  private static final byte UNRENDERED = 2;
  private static final int KEY_BYTES = Hash.BYTES + 1;

  private final Iterator<Tuple2<byte[], byte[]>> sorted;
  private final Settlement settlement;
  private final Comparator<byte[]> byKey;
  private @Nullable Tuple2<byte[], byte[]> unread;
  private @Nullable Hash request;
  private RequestHistory history;
  private @Nullable PlannedRow least;

  private ResultJoin(
      Iterator<Tuple2<byte[], byte[]>> sorted, RowLayout layout, Settlement settlement) {
    this.sorted = sorted;
    this.settlement = settlement;
    this.byKey = layout.byKey();
    this.history = new RequestHistory(settlement);
  }

  static JavaRDD<ResultRow> of(
      JavaRDD<PlannedRow> rows,
      JavaRDD<Attempt> attempts,
      RowLayout layout,
      Settlement settlement,
      int partitions) {
    JavaPairRDD<byte[], byte[]> both =
        attempts
            .filter(settlement::counts)
            .mapToPair(ResultJoin::keyedAttempt)
            .union(rows.mapToPair(ResultJoin::keyedRow));
    return SortedShuffle.byLeadingHash(both, partitions)
        .mapPartitions(sorted -> Iterators.generate(new ResultJoin(sorted, layout, settlement)));
  }

  private static Tuple2<byte[], byte[]> keyedAttempt(Attempt attempt) {
    return new Tuple2<>(key(attempt.request(), ATTEMPT, ""), AttemptBytes.encode(attempt));
  }

  private static Tuple2<byte[], byte[]> keyedRow(PlannedRow row) {
    byte[] key =
        row.request() == null
            ? key(Hash.of(row.carried()), UNRENDERED, String.valueOf(row.error()))
            : key(row.request(), ROW, "");
    return new Tuple2<>(key, row.carried());
  }

  private static byte[] key(Hash hash, byte kind, String error) {
    byte[] tail = error.getBytes(UTF_8);
    return hash.write(ByteBuffer.allocate(KEY_BYTES + tail.length)).put(kind).put(tail).array();
  }

  @Override
  public @Nullable ResultRow next() {
    ResultRow next = null;
    while (next == null && (unread != null || sorted.hasNext())) {
      Tuple2<byte[], byte[]> pair = unread == null ? sorted.next() : unread;
      Hash hash = Hash.read(ByteBuffer.wrap(pair._1()));
      if (hash.equals(request)) {
        unread = null;
        next = take(hash, pair._1(), pair._2());
      } else {
        unread = pair;
        next = release();
        request = hash;
        history = new RequestHistory(settlement);
      }
    }
    return next == null ? release() : next;
  }

  private @Nullable ResultRow take(Hash hash, byte[] key, byte[] value) {
    if (key[Hash.BYTES] == ATTEMPT) {
      history.add(AttemptBytes.decode(value));
      return null;
    } else if (key[Hash.BYTES] == UNRENDERED) {
      String error = new String(key, KEY_BYTES, key.length - KEY_BYTES, UTF_8);
      return new ResultRow(
          new PlannedRow(value, null, error), ResultRow.Status.FAILED, null, false);
    }
    PlannedRow row = new PlannedRow(value, hash, null);
    PlannedRow repeat = row;
    if (least == null || byKey.compare(value, least.carried()) < 0) {
      repeat = least;
      least = row;
    }
    return repeat == null ? null : history.result(repeat, true);
  }

  private @Nullable ResultRow release() {
    PlannedRow row = least;
    least = null;
    return row == null ? null : history.result(row, false);
  }
}
