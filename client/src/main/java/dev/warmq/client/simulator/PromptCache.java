package dev.warmq.client.simulator;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Segment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The rules by which one replica reads and writes prefixes. */
final class PromptCache {
  /** How many segments before a breakpoint are searched for an entry. */
  private static final int LOOK_BACK = 20;

  /** A place where a prefix ends, and how long an entry written there lives. */
  private record Stop(long prefix, long tokens, long lifetime) {}

  /** What a call would read and write. Looking changes nothing, since it may yet be throttled. */
  final class Visit {
    private final List<Stop> stops = new ArrayList<>();
    private long input;
    private long read;
    private long written;
    private long writtenLong;

    Usage usage(long output) {
      return new Usage(input, read, written, writtenLong, output, 0, true, null, null);
    }

    void commit(long now, long readableAt) {
      if (!traits.caches) {
        return;
      }
      // Deepest first, so that a tail is evicted before the prefix that it rests on.
      for (int i = stops.size() - 1; i >= 0; i--) {
        Stop stop = stops.get(i);
        long added = stop.tokens - (i == 0 ? 0 : stops.get(i - 1).tokens);
        store.use(stop.prefix, added, stop.lifetime, now, stop.tokens <= read ? now : readableAt);
      }
      store.evict(now);
    }
  }

  private final CacheTerms terms;
  private final Traits traits;
  private final PrefixStore store;
  private final long shortLife;
  private final long longLife;

  PromptCache(CacheTerms terms, Traits traits) {
    this(
        terms,
        traits,
        new PrefixStore(
            Objects.requireNonNullElse(terms.capacityTokens(), Long.MAX_VALUE), terms.leaders()));
  }

  PromptCache(CacheTerms terms, Traits traits, PrefixStore store) {
    this.terms = terms;
    this.traits = traits;
    this.store = store;
    shortLife = terms.ttl().toNanos();
    longLife = Objects.requireNonNullElse(terms.longTtl(), terms.ttl()).toNanos();
  }

  Visit look(long machine, List<Segment> segments, List<Mark> marks, long now) {
    Visit visit = new Visit();
    long bytes = 0;
    for (Segment segment : segments) {
      bytes += segment.size();
    }
    visit.input = traits.tokens(bytes);
    if (terms.mode() == CacheTerms.Mode.EXPLICIT && !marks.isEmpty()) {
      lookAtMarks(visit, machine, segments, marks, now);
    } else if (terms.mode() == CacheTerms.Mode.AUTOMATIC && visit.input >= terms.minTokens()) {
      lookAtBlocks(visit, machine, segments, now);
    }
    return visit;
  }

  private void lookAtMarks(
      Visit visit, long machine, List<Segment> segments, List<Mark> marks, long now) {
    long prefix = machine;
    long bytes = 0;
    long longEnd = 0;
    long end = 0;
    int next = 0;
    for (int i = 0; next < marks.size(); i++) {
      Mark mark = marks.get(next);
      prefix = Fingerprint.mix(prefix, segments.get(i).digest().low());
      bytes += segments.get(i).size();
      long tokens = traits.tokens(bytes);
      boolean hit = mark.segment() - i < LOOK_BACK && store.readable(prefix, now);
      if (hit) {
        visit.read = tokens;
      }
      if (mark.segment() == i && tokens >= terms.minTokens()) {
        boolean longLived = mark.longLived() || terms.alwaysLong();
        visit.stops.add(new Stop(prefix, tokens, longLived ? longLife : shortLife));
        longEnd = longLived ? tokens : longEnd;
        end = tokens;
      } else if (hit) {
        visit.stops.add(new Stop(prefix, tokens, shortLife));
      }
      while (next < marks.size() && marks.get(next).segment() <= i) {
        next++;
      }
    }
    visit.written = Math.max(0, end - visit.read);
    visit.writtenLong = Math.max(0, longEnd - visit.read);
  }

  private void lookAtBlocks(Visit visit, long machine, List<Segment> segments, long now) {
    int blockBytes = Math.max(1, (int) (traits.blockTokens * traits.bytesPerToken));
    long prefix = machine;
    long bytes = 0;
    boolean unbroken = true;
    for (Segment segment : segments) {
      prefix = Fingerprint.mix(prefix, segment.role().ordinal());
      for (int from = 0; from < segment.size(); ) {
        int to = (int) Math.min(segment.size(), from + blockBytes - bytes % blockBytes);
        prefix = Fingerprint.of(prefix, segment.utf8(), from, to);
        bytes += to - from;
        from = to;
        if (bytes % blockBytes == 0) {
          long tokens = traits.tokens(bytes);
          visit.stops.add(new Stop(prefix, tokens, shortLife));
          unbroken = unbroken && store.readable(prefix, now);
          if (unbroken && tokens >= terms.minTokens()) {
            visit.read = tokens;
          }
        }
      }
    }
  }
}
