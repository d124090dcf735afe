package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Segment;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A prompt without its text: the digest, size and region of each segment. */
final class PrefixPath implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Region[] REGIONS = Region.values();

  private final byte[] digests;
  private final int[] sizes;
  private final byte[] regions;

  private PrefixPath(byte[] digests, int[] sizes, byte[] regions) {
    this.digests = digests;
    this.sizes = sizes;
    this.regions = regions;
  }

  static PrefixPath of(List<Segment> segments) {
    ByteBuffer digests = ByteBuffer.allocate(segments.size() * Hash.BYTES);
    int[] sizes = new int[segments.size()];
    byte[] regions = new byte[segments.size()];
    for (int i = 0; i < sizes.length; i++) {
      Segment segment = segments.get(i);
      segment.digest().write(digests);
      sizes[i] = segment.size();
      regions[i] = (byte) segment.region().ordinal();
    }
    return new PrefixPath(digests.array(), sizes, regions);
  }

  static PrefixPath read(ByteBuffer from) {
    return new PrefixPath(Fields.getBytes(from), Fields.getInts(from), Fields.getBytes(from));
  }

  int encodedSize() {
    return Fields.sizeOf(digests) + Fields.sizeOf(sizes) + Fields.sizeOf(regions);
  }

  void write(ByteBuffer to) {
    Fields.put(to, digests);
    Fields.put(to, sizes);
    Fields.put(to, regions);
  }

  int depth() {
    return sizes.length;
  }

  Hash digest(int segment) {
    return Hash.read(ByteBuffer.wrap(digests, segment * Hash.BYTES, Hash.BYTES));
  }

  int size(int segment) {
    return sizes[segment];
  }

  Region region(int segment) {
    return REGIONS[regions[segment]];
  }

  /** The length of the first {@code depth} segments. */
  long bytes(int depth) {
    long bytes = 0;
    for (int i = 0; i < depth; i++) {
      bytes += sizes[i];
    }
    return bytes;
  }

  /** The same name as {@code Request.prefix} gives. */
  Hash prefix(int depth) {
    Hash prefix = Hash.ROOT;
    for (int i = 0; i < depth; i++) {
      prefix = prefix.then(digest(i));
    }
    return prefix;
  }

  /** Another name for a prefix, which takes one round of hashing and differs by {@code salt}. */
  Hash salted(long salt, int depth) {
    int length = depth * Hash.BYTES;
    return Hash.of(
        ByteBuffer.allocate(Long.BYTES + length).putLong(salt).put(digests, 0, length).array());
  }

  int sharedDepth(PrefixPath other) {
    int mismatch = Arrays.mismatch(digests, other.digests);
    return mismatch < 0 ? depth() : mismatch / Hash.BYTES;
  }

  /** The path whose segment {@code i} is this one's segment {@code order[i]}. */
  PrefixPath permuted(int[] order) {
    PrefixPath permuted =
        new PrefixPath(new byte[digests.length], new int[depth()], new byte[depth()]);
    for (int i = 0; i < order.length; i++) {
      System.arraycopy(
          digests, order[i] * Hash.BYTES, permuted.digests, i * Hash.BYTES, Hash.BYTES);
      permuted.sizes[i] = sizes[order[i]];
      permuted.regions[i] = regions[order[i]];
    }
    return permuted;
  }

  /**
   * Sorts paths depth first. The gap of zeros, which is no segment's digest, puts a path before its
   * extensions, and the request's hash leaves no ties.
   */
  byte[] sortKey(Hash request) {
    ByteBuffer key = ByteBuffer.allocate(digests.length + 2 * Hash.BYTES).put(digests);
    return request.write(Hash.ROOT.write(key)).array();
  }
}
