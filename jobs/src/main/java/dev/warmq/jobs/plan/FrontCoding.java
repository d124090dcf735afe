package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Writes a request without the segments that the one before it has, so that a document is shuffled
 * once however many requests start with it.
 */
final class FrontCoding {
  /**
   * Spark's sorter estimates its memory from a sample of records. That overlooks a few huge ones
   * among many small ones, until the heap is gone; so long requests go in pieces.
   */
  private static final int PIECE_BYTES = 32 * 1024;

  private static final int HEADER_BYTES = 3 * Integer.BYTES + Hash.BYTES;
  private static final Region[] REGIONS = Region.values();
  private static final Role[] ROLES = Role.values();

  private FrontCoding() {}

  /** Gives keys that start with the rank, and values for {@link #decode} in the keys' order. */
  static List<Tuple2<byte[], byte[]>> encode(Ticket ticket, List<Segment> segments) {
    long rank = ticket.rank();
    List<Segment> added = segments.subList(ticket.keptDepth(), segments.size());
    int length = HEADER_BYTES;
    for (Segment segment : added) {
      length += 2 + Fields.sizeOf(segment.utf8()) + Hash.BYTES;
    }
    ByteBuffer to = ByteBuffer.allocate(length).putInt(length);
    ticket.hash().write(to.putInt(ticket.keptDepth()).putInt(ticket.groupDepth()));
    for (Segment segment : added) {
      to.put((byte) segment.region().ordinal()).put((byte) segment.role().ordinal());
      segment.digest().write(Fields.put(to, segment.utf8()));
    }
    if (length <= PIECE_BYTES) {
      return List.of(new Tuple2<>(key(rank, 0), to.array()));
    }
    List<Tuple2<byte[], byte[]>> pieces = new ArrayList<>();
    for (int start = 0; start < length; start += PIECE_BYTES) {
      int end = Math.min(length, start + PIECE_BYTES);
      pieces.add(new Tuple2<>(key(rank, start), Arrays.copyOfRange(to.array(), start, end)));
    }
    return pieces;
  }

  static long rankOf(byte[] key) {
    return ByteBuffer.wrap(key).getLong();
  }

  /** Reads consecutive requests, of which the first keeps nothing. */
  static Iterator<Request> decode(Iterator<Tuple2<byte[], byte[]>> pieces, long from, long to) {
    return Iterators.generate(new Decoder(pieces, from, to));
  }

  private static byte[] key(long rank, int offset) {
    return ByteBuffer.allocate(Long.BYTES + Integer.BYTES).putLong(rank).putInt(offset).array();
  }

  private static final class Decoder implements Iterators.Source<Request> {
    private final Iterator<Tuple2<byte[], byte[]>> pieces;
    private final long endRank;
    private final List<Segment> segments = new ArrayList<>();

    /** The names of the latest path's prefixes by depth, as far as a group has needed them. */
    private final List<Hash> prefixes = new ArrayList<>(List.of(Hash.ROOT));

    private long rank;

    Decoder(Iterator<Tuple2<byte[], byte[]>> pieces, long firstRank, long endRank) {
      this.pieces = pieces;
      this.rank = firstRank;
      this.endRank = endRank;
    }

    @Override
    public @Nullable Request next() {
      if (rank == endRank) {
        return null;
      }
      ByteBuffer from = joinPieces();
      int keptDepth = from.getInt();
      int groupDepth = from.getInt();
      Hash hash = Hash.read(from);
      truncate(segments, keptDepth);
      truncate(prefixes, keptDepth + 1);
      while (from.hasRemaining()) {
        segments.add(
            new Segment(
                REGIONS[from.get()], ROLES[from.get()], Fields.getBytes(from), Hash.read(from)));
      }
      rank++;
      return new Request(hash, groupDepth == 0 ? null : prefix(groupDepth), List.copyOf(segments));
    }

    private ByteBuffer joinPieces() {
      ByteBuffer whole = ByteBuffer.wrap(piece(0));
      int length = whole.getInt(0);
      if (length > whole.capacity()) {
        whole = ByteBuffer.allocate(length).put(whole);
        while (whole.hasRemaining()) {
          whole.put(piece(whole.position()));
        }
      }
      return whole.position(Integer.BYTES);
    }

    /** After a gap, a request would take its prefix from the wrong neighbour. */
    private byte[] piece(int offset) {
      Tuple2<byte[], byte[]> piece = pieces.hasNext() ? pieces.next() : null;
      if (piece == null || !Arrays.equals(piece._1(), key(rank, offset))) {
        throw new IllegalStateException("The queue lacks request " + rank);
      }
      return piece._2();
    }

    private Hash prefix(int depth) {
      for (int known = prefixes.size() - 1; known < depth; known++) {
        prefixes.add(prefixes.get(known).then(segments.get(known).digest()));
      }
      return prefixes.get(depth);
    }

    private static void truncate(List<?> list, int size) {
      while (list.size() > size) {
        list.remove(list.size() - 1);
      }
    }
  }
}
