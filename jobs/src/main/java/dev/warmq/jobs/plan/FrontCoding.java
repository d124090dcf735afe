package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * Writes a request without the segments that the one before it has, so that a document is shuffled
 * once however many requests start with it.
 */
final class FrontCoding {
  private static final int HEADER_BYTES = 2 * Integer.BYTES + Hash.BYTES;
  private static final Region[] REGIONS = Region.values();
  private static final Role[] ROLES = Role.values();

  private FrontCoding() {}

  /** Gives the rank as a key, and a value for {@link #decode}. */
  static Tuple2<byte[], byte[]> encode(Ticket ticket, List<Segment> segments) {
    List<Segment> added = segments.subList(ticket.keptDepth(), segments.size());
    int length = HEADER_BYTES;
    for (Segment segment : added) {
      length += 2 + Fields.sizeOf(segment.utf8()) + Hash.BYTES;
    }
    ByteBuffer to = ByteBuffer.allocate(length);
    ticket.hash().write(to.putInt(ticket.keptDepth()).putInt(ticket.groupDepth()));
    for (Segment segment : added) {
      to.put((byte) segment.region().ordinal()).put((byte) segment.role().ordinal());
      segment.digest().write(Fields.put(to, segment.utf8()));
    }
    return new Tuple2<>(ByteBuffer.allocate(Long.BYTES).putLong(ticket.rank()).array(), to.array());
  }

  static long rankOf(byte[] key) {
    return ByteBuffer.wrap(key).getLong();
  }

  /** Reads consecutive requests, of which the first keeps nothing. */
  static Iterator<Request> decode(Iterator<Tuple2<byte[], byte[]>> records, long from, long to) {
    return Iterators.generate(new Decoder(records, from, to));
  }

  private static final class Decoder implements Iterators.Source<Request> {
    private final Iterator<Tuple2<byte[], byte[]>> records;
    private final long endRank;
    private final List<Segment> segments = new ArrayList<>();

    /** The names of the latest path's prefixes by depth, as far as a group has needed them. */
    private final List<Hash> prefixes = new ArrayList<>(List.of(Hash.ROOT));

    private long rank;

    Decoder(Iterator<Tuple2<byte[], byte[]>> records, long firstRank, long endRank) {
      this.records = records;
      this.rank = firstRank;
      this.endRank = endRank;
    }

    @Override
    public @Nullable Request next() {
      if (rank == endRank) {
        return null;
      }
      ByteBuffer from = ByteBuffer.wrap(read());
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

    /** After a gap, a request would take its prefix from the wrong neighbour. */
    private byte[] read() {
      Tuple2<byte[], byte[]> record = records.hasNext() ? records.next() : null;
      if (record == null || rankOf(record._1()) != rank) {
        throw new IllegalStateException("The queue lacks request " + rank);
      }
      return record._2();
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
