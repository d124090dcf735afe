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
 * arrive just before its rows, and what the history has of a row just before that row. Only the row
 * with the least id so far is held back, so a million equal rows need no more memory than two.
 */
final class ResultJoin implements Iterators.Source<ResultRow> {
  private static final byte ATTEMPT = 0;
  private static final byte ROW = 1;
  private static final byte UNRENDERED = 2;
  // The last byte of a row's key, after the hash of its id.
  private static final byte PUBLISHED = 0;
  private static final byte PRESENT = 1;

  private static final int KEY_BYTES = Hash.BYTES + 1;

  private final Iterator<Tuple2<byte[], byte[]>> sorted;
  private final Settlement settlement;
  private final Comparator<byte[]> byKey;
  private @Nullable Tuple2<byte[], byte[]> unread;
  private @Nullable Hash request;
  private RequestHistory history;
  private @Nullable Hash rowInHistory;
  private @Nullable PlannedRow least;
  private boolean leastInHistory;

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
      JavaRDD<History.Key> published,
      RowLayout layout,
      Settlement settlement,
      int partitions) {
    boolean anyPublished = published.getNumPartitions() > 0;
    JavaPairRDD<byte[], byte[]> both =
        attempts
            .filter(settlement::counts)
            .mapToPair(ResultJoin::keyedAttempt)
            .union(published.mapToPair(ResultJoin::keyedPublished))
            .union(
                rows.mapToPair(
                    row -> keyedRow(row, anyPublished ? layout.hash(row.carried()) : Hash.ROOT)));
    return SortedShuffle.byLeadingHash(both, partitions)
        .mapPartitions(sorted -> Iterators.generate(new ResultJoin(sorted, layout, settlement)));
  }

  private static Tuple2<byte[], byte[]> keyedAttempt(Attempt attempt) {
    return new Tuple2<>(key(attempt.request(), ATTEMPT, new byte[0]), AttemptBytes.encode(attempt));
  }

  private static Tuple2<byte[], byte[]> keyedPublished(History.Key published) {
    return new Tuple2<>(
        rowKey(published.request(), published.row(), PUBLISHED),
        published.attemptId().getBytes(UTF_8));
  }

  private static Tuple2<byte[], byte[]> keyedRow(PlannedRow row, Hash id) {
    byte[] key =
        row.request() == null
            ? key(Hash.of(row.carried()), UNRENDERED, String.valueOf(row.error()).getBytes(UTF_8))
            : rowKey(row.request(), id, PRESENT);
    return new Tuple2<>(key, row.carried());
  }

  private static byte[] rowKey(Hash request, Hash id, byte last) {
    return key(request, ROW, id.write(ByteBuffer.allocate(Hash.BYTES + 1)).put(last).array());
  }

  private static byte[] key(Hash hash, byte kind, byte[] tail) {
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
        rowInHistory = null;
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
          new PlannedRow(value, null, error), ResultRow.Status.FAILED, null, false, false);
    }
    Hash id = Hash.read(ByteBuffer.wrap(key, KEY_BYTES, Hash.BYTES));
    if (key[key.length - 1] == PUBLISHED) {
      rowInHistory = history.isAnswer(new String(value, UTF_8)) ? id : rowInHistory;
      return null;
    }
    PlannedRow row = new PlannedRow(value, hash, null);
    boolean inHistory = id.equals(rowInHistory);
    if (least != null && byKey.compare(value, least.carried()) >= 0) {
      return history.result(row, true, inHistory);
    }
    ResultRow repeat = least == null ? null : history.result(least, true, leastInHistory);
    least = row;
    leastInHistory = inHistory;
    return repeat;
  }

  private @Nullable ResultRow release() {
    PlannedRow row = least;
    least = null;
    return row == null ? null : history.result(row, false, leastInHistory);
  }
}
