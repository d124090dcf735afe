package dev.warmq.jobs.order;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The shuffle key that brings together the paths that may share most. A bucket that still is too
 * large gets cut, so similar paths are adjacent within it, in an order that has no ties.
 */
final class Route {
  private static final int BUCKET_END = Long.BYTES + Integer.BYTES;

  private Route() {}

  static byte[] of(SegmentPath path, int bucket, long lead) {
    return ByteBuffer.allocate(BUCKET_END + 3 * Long.BYTES + path.key().length)
        .putLong(path.prefix())
        .putInt(bucket)
        .putLong(lead)
        .putLong(path.spanContent())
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
}
