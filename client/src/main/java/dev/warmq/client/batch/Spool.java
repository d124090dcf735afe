package dev.warmq.client.batch;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Requests that wait on the disk. What one shares with the one before it is stored once. */
final class Spool implements Closeable {
  /** What to do with each request. */
  interface Action {
    void accept(int index, Request request) throws IOException;
  }

  private final Scratch file = new Scratch();
  private final DataOutputStream out = new DataOutputStream(file.out());
  private @Nullable Request last;
  private int size;

  Spool() throws IOException {}

  int size() {
    return size;
  }

  void add(Request request) throws IOException {
    int shared = last == null ? 0 : request.sharedDepth(last);
    Hash group = request.group();
    out.write(request.hash().bytes());
    out.write((group == null ? Hash.ROOT : group).bytes());
    out.writeInt(shared);
    out.writeInt(request.segments().size());
    for (Segment segment : request.segments().subList(shared, request.segments().size())) {
      out.writeByte(segment.region().ordinal());
      out.writeByte(segment.role().ordinal());
      out.writeInt(segment.size());
      out.write(segment.utf8());
      out.write(segment.digest().bytes());
    }
    last = request;
    size++;
  }

  void forEach(Action action) throws IOException {
    DataInputStream in = new DataInputStream(file.in());
    List<Segment> before = List.of();
    for (int index = 0; index < size; index++) {
      Hash hash = readHash(in);
      Hash group = readHash(in);
      List<Segment> segments = new ArrayList<>(before.subList(0, in.readInt()));
      for (int depth = in.readInt(); segments.size() < depth; ) {
        Region region = Region.values()[in.readByte()];
        Role role = Role.values()[in.readByte()];
        segments.add(new Segment(region, role, in.readNBytes(in.readInt()), readHash(in)));
      }
      action.accept(index, new Request(hash, group.equals(Hash.ROOT) ? null : group, segments));
      before = segments;
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static Hash readHash(DataInputStream in) throws IOException {
    return new Hash(in.readLong(), in.readLong());
  }
}
