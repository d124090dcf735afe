package dev.warmq.jobs.order;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The shuffle key that brings together the paths that may share most: prefix, bucket, leading
 * segment, content and key. A group that fits in memory has one bucket. A larger one is split by
 * each path's most valuable segment among those rare enough to fit in a bucket; a commoner segment
 * is merely written once more for each bucket.
 */
final class Route {
  private static final int BUCKET_END = Long.BYTES + Integer.BYTES;

  private Route() {}

  static byte[] of(SegmentPath path, Census census, int pieceSegments) {
    long prefix = path.prefix();
    long content = 0;
    for (int i = 0; i < path.spanLength(); i++) {
      content += path.id(i);
    }
    // Half full on average, since buckets are uneven.
    int bucketSegments = pieceSegments / 2;
    int segments = census.segments(prefix);
    int buckets = segments <= pieceSegments ? 1 : segments / bucketSegments + 1;
    long lead = buckets == 1 ? 0 : lead(path, census, bucketSegments / path.length(), content);
    return ByteBuffer.allocate(BUCKET_END + 3 * Long.BYTES + path.key().length)
        .putLong(prefix)
        .putInt(Math.floorMod(lead, buckets))
        .putLong(lead)
        .putLong(content)
        .putLong(path.fingerprint())
        .put(path.key())
        .array();
  }

  /** Deals a group's buckets out in turn. */
  static int partition(byte[] route, int partitions) {
    ByteBuffer fields = ByteBuffer.wrap(route);
    return Math.floorMod(fields.getLong() + fields.getInt(), partitions);
  }

  static boolean sameBucket(byte[] one, byte[] other) {
    return Arrays.equals(one, 0, BUCKET_END, other, 0, BUCKET_END);
  }

  private static long lead(SegmentPath path, Census census, int mostUses, long otherwise) {
    long prefix = path.prefix();
    long lead = otherwise;
    long leadValue = 0;
    for (int i = 0; i < path.spanLength(); i++) {
      int uses = census.uses(prefix, path.id(i));
      long value = uses > mostUses ? 0 : (uses - 1L) * path.size(i);
      if (value > leadValue || (value > 0 && value == leadValue && path.id(i) < lead)) {
        lead = path.id(i);
        leadValue = value;
      }
    }
    return lead;
  }
}
