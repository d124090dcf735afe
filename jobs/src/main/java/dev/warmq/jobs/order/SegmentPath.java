package dev.warmq.jobs.order;

import dev.warmq.client.request.Hash;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A prompt while its spans are ordered, one after the other. Segments go by 64 bits of their
 * digests, since a collision here could only cost some sharing.
 */
final class SegmentPath {
  private final byte[] key;
  private final long[] ids;
  private final int[] sizes;
  private final int[] permutation;

  /** The start and the end of each span that is not ordered yet. */
  private int[] bounds;

  private SegmentPath(byte[] key, long[] ids, int[] sizes, int[] permutation, int[] bounds) {
    this.key = key;
    this.ids = ids;
    this.sizes = sizes;
    this.permutation = permutation;
    this.bounds = bounds;
  }

  static SegmentPath of(SharedOrder.Item item) {
    return new SegmentPath(
        item.key(),
        item.digests().stream().mapToLong(Hash::high).toArray(),
        item.sizes(),
        IntStream.range(0, item.sizes().length).toArray(),
        item.movable().stream()
            .flatMapToInt(span -> IntStream.of(span.from(), span.to()))
            .toArray());
  }

  static SegmentPath read(byte[] bytes) {
    ByteBuffer from = ByteBuffer.wrap(bytes);
    byte[] key = new byte[from.getInt()];
    int[] bounds = new int[from.getInt()];
    int length = from.getInt();
    SegmentPath path =
        new SegmentPath(key, new long[length], new int[length], new int[length], bounds);
    from.get(key);
    Arrays.setAll(bounds, i -> from.getInt());
    for (int i = 0; i < length; i++) {
      path.ids[i] = from.getLong();
      path.sizes[i] = from.getInt();
      path.permutation[i] = from.getInt();
    }
    return path;
  }

  byte[] bytes() {
    ByteBuffer to =
        ByteBuffer.allocate(
            key.length
                + Integer.BYTES * (3 + bounds.length + 2 * length())
                + Long.BYTES * length());
    to.putInt(key.length).putInt(bounds.length).putInt(length()).put(key);
    for (int bound : bounds) {
      to.putInt(bound);
    }
    for (int i = 0; i < length(); i++) {
      to.putLong(ids[i]).putInt(sizes[i]).putInt(permutation[i]);
    }
    return to.array();
  }

  /** Hashes a value onto another, with the finalizer of SplitMix64. */
  static long mix(long seed, long value) {
    long mixed = Long.rotateLeft(seed, 23) + value + 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }

  byte[] key() {
    return key;
  }

  int[] permutation() {
    return permutation;
  }

  int length() {
    return ids.length;
  }

  /** Evenly spread, and the same for equal paths. */
  long fingerprint() {
    return hashOfFirst(length());
  }

  boolean hasSpan() {
    return bounds.length > 0;
  }

  boolean hasLaterSpan() {
    return bounds.length > 2;
  }

  /** Names what comes before the current span. */
  long prefix() {
    return hashOfFirst(spanStart());
  }

  long prefixBytes() {
    return Arrays.stream(sizes, 0, spanStart()).asLongStream().sum();
  }

  int spanLength() {
    return hasSpan() ? bounds[1] - bounds[0] : 0;
  }

  /** Names the segments of the current span, whatever their order. */
  long spanContent() {
    return Arrays.stream(ids, spanStart(), spanStart() + spanLength()).sum();
  }

  /** The id of a segment of the current span, counted from the span's start. */
  long id(int offset) {
    return ids[spanStart() + offset];
  }

  int size(int offset) {
    return sizes[spanStart() + offset];
  }

  /** Puts the current span in the order of these offsets, and moves on to the next. */
  void settleSpan(int[] offsets) {
    int start = spanStart();
    for (int i = 0; i < offsets.length; i++) {
      permutation[start + i] = start + offsets[i];
    }
    bounds = Arrays.copyOfRange(bounds, Math.min(2, bounds.length), bounds.length);
  }

  private int spanStart() {
    return hasSpan() ? bounds[0] : length();
  }

  private long hashOfFirst(int depth) {
    long hash = 0;
    for (int i = 0; i < depth; i++) {
      hash = mix(hash, ids[permutation[i]]);
    }
    return hash;
  }
}
