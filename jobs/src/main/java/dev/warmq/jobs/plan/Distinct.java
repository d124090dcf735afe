package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.shuffle.SortedShuffle;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * One outline for each distinct request. A single shuffle by hash brings together equal requests,
 * the journal's entries for them, and equal ids.
 *
 * @param staleSettled settled requests that no row renders to
 */
record Distinct(JavaRDD<byte[]> outlines, RequestTally tally, long staleSettled) {

  // A key is a hash and one of these kinds; a request's goes on with its row's locator.
  private static final byte ID = 0;
  private static final byte SETTLED = 1;
  private static final byte REQUEST = 2;

  private static final byte[] NOTHING = {};

  /** Besides outlines, merging gives the bare keys of stale entries and of repeated ids. */
  private static final int BARE_KEY_BYTES = Hash.BYTES + 1;

  private record Summary(RequestTally tally, long stale, long repeats, @Nullable Hash repeatedId)
      implements Serializable {

    Summary plus(Summary other) {
      return new Summary(
          tally.merge(other.tally),
          stale + other.stale,
          repeats + other.repeats,
          repeatedId == null ? other.repeatedId : repeatedId);
    }
  }

  static Distinct of(
      Scan scan, @Nullable JavaRDD<Hash> settled, Ids ids, int partitions, Storage storage) {
    JavaPairRDD<byte[], byte[]> keyed = scan.skeletons().flatMapToPair(Distinct::keysOf);
    if (settled != null) {
      keyed = keyed.union(settled.mapToPair(hash -> new Tuple2<>(key(hash, SETTLED), NOTHING)));
    }
    int journalPartitions = settled == null ? 0 : settled.getNumPartitions();
    JavaRDD<byte[]> merged =
        storage.persist(
            "distinct requests",
            SortedShuffle.byLeadingHash(keyed, Math.max(partitions, journalPartitions))
                .mapPartitions(sorted -> Iterators.generate(new Merger(sorted))));
    Summary summary =
        Summaries.collect(merged, (index, partition) -> summarize(partition)).stream()
            .reduce(Summary::plus)
            .orElseThrow();
    Hash repeatedId = summary.repeatedId();
    if (repeatedId != null) {
      byte[] example =
          scan.skeletons()
              .filter(row -> row.id().equals(repeatedId))
              .map(Skeleton::carried)
              .first();
      throw ids.repeated(example, summary.repeats());
    }
    return new Distinct(
        merged.filter(record -> record.length > BARE_KEY_BYTES), summary.tally(), summary.stale());
  }

  private static Iterator<Tuple2<byte[], byte[]>> keysOf(Skeleton row) {
    Tuple2<byte[], byte[]> id = new Tuple2<>(key(row.id(), ID), NOTHING);
    if (row.hasFailed()) {
      return List.of(id).iterator();
    }
    byte[] outline = row.outline();
    ByteBuffer key = ByteBuffer.allocate(BARE_KEY_BYTES + Long.BYTES);
    Outline.hashOf(outline).write(key).put(REQUEST).putLong(Outline.locatorOf(outline));
    return List.of(id, new Tuple2<>(key.array(), outline)).iterator();
  }

  private static byte[] key(Hash hash, byte kind) {
    return hash.write(ByteBuffer.allocate(BARE_KEY_BYTES)).put(kind).array();
  }

  private static Summary summarize(Iterator<byte[]> merged) {
    RequestTally tally = new RequestTally();
    long stale = 0;
    long repeats = 0;
    Hash repeatedId = null;
    while (merged.hasNext()) {
      byte[] record = merged.next();
      if (record.length > BARE_KEY_BYTES) {
        tally.add(record);
      } else if (record[Hash.BYTES] == SETTLED) {
        stale++;
      } else if (repeats++ == 0) {
        repeatedId = Hash.read(ByteBuffer.wrap(record));
      }
    }
    return new Summary(tally, stale, repeats, repeatedId);
  }

  private static final class Merger implements Iterators.Source<byte[]> {
    private final Iterator<Tuple2<byte[], byte[]>> sorted;
    private @Nullable Tuple2<byte[], byte[]> ahead;
    private byte[] latestId = NOTHING;

    Merger(Iterator<Tuple2<byte[], byte[]>> sorted) {
      this.sorted = sorted;
      advance();
    }

    @Override
    public byte @Nullable [] next() {
      while (ahead != null) {
        byte[] key = ahead._1();
        if (key[Hash.BYTES] != ID) {
          return mergeRequest(key);
        }
        advance();
        if (Arrays.equals(key, latestId)) {
          return key;
        }
        latestId = key;
      }
      return null;
    }

    private byte[] mergeRequest(byte[] firstKey) {
      byte[] outline = null;
      long rows = 0;
      while (ahead != null && Arrays.equals(ahead._1(), 0, Hash.BYTES, firstKey, 0, Hash.BYTES)) {
        if (ahead._1()[Hash.BYTES] == REQUEST && rows++ == 0) {
          outline = ahead._2();
        }
        advance();
      }
      if (outline == null) {
        return firstKey;
      }
      Outline.represent(outline, rows, firstKey[Hash.BYTES] == SETTLED);
      return outline;
    }

    private void advance() {
      ahead = sorted.hasNext() ? sorted.next() : null;
    }
  }
}
