package dev.warmq.client.batch;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The head of the queue, about one batch long, and the requests that have come back. */
final class Backlog implements Closeable {
  /** The first requests of the backlog. */
  record Cut(int count, Load load) {}

  /** {@code link} is the bytes shared with the request before. */
  private record Entry(Load load, long link, @Nullable Hash schema) {}

  private final Iterator<Request> sorted;
  private final Function<Request, Load> weigh;
  private final List<Entry> entries = new ArrayList<>();
  private Spool spool = new Spool();
  private @Nullable Request last;

  Backlog(Iterator<Request> sorted, Function<Request, Load> weigh) throws IOException {
    this.sorted = sorted;
    this.weigh = weigh;
  }

  static @Nullable Segment schemaOf(Request request) {
    return request.segments().stream()
        .filter(segment -> segment.role() == Role.SCHEMA)
        .findFirst()
        .orElse(null);
  }

  boolean isEmpty() {
    return entries.isEmpty() && !sorted.hasNext();
  }

  void add(Request request) throws IOException {
    int shared = last == null ? 0 : request.sharedDepth(last);
    long link = request.segments().subList(0, shared).stream().mapToLong(Segment::size).sum();
    Segment schema = schemaOf(request);
    entries.add(new Entry(weigh.apply(request), link, schema == null ? null : schema.digest()));
    spool.add(request);
    last = request;
  }

  /**
   * The requests that fill the room, and at least one. They have one schema. Where not all fit, the
   * cut is in the second half, at the place that splits the shortest prefix.
   */
  Cut cut(Load room) throws IOException {
    List<Load> sums = new ArrayList<>(List.of(Load.NONE));
    for (int fitting = 0; ; fitting++) {
      if (fitting == entries.size()) {
        if (!sorted.hasNext()) {
          return new Cut(fitting, sums.get(fitting));
        }
        add(sorted.next());
      }
      Entry next = entries.get(fitting);
      sums.add(sums.get(fitting).plus(next.load()));
      if (fitting > 0
          && !(sums.get(fitting + 1).fits(room)
              && Objects.equals(next.schema(), entries.get(0).schema()))) {
        int count = weakestLink(fitting);
        return new Cut(count, sums.get(count));
      }
    }
  }

  /** Takes the requests of the last cut out. */
  Spool take(Cut cut) throws IOException {
    Spool taken = new Spool();
    try (Spool all = spool) {
      spool = new Spool();
      all.forEach((index, request) -> (index < cut.count() ? taken : spool).add(request));
    }
    entries.subList(0, cut.count()).clear();
    return taken;
  }

  @Override
  public void close() throws IOException {
    spool.close();
  }

  private int weakestLink(int fitting) {
    int best = fitting;
    for (int place = fitting - 1; 2 * place >= fitting; place--) {
      best = entries.get(place).link() < entries.get(best).link() ? place : best;
    }
    return best;
  }
}
