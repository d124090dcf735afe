package dev.warmq.client.batch;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Miss;
import dev.warmq.client.dialect.Dialect;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Requests that fit one batch, and go in up to three waves. A batch runs in any order, so a prefix
 * is read reliably only if an earlier batch has written it. The first wave writes the outermost
 * prefixes, the second those inside them, and the last has all the readers.
 */
final class Lot implements Closeable {
  /** Takes each request of a wave, with its breakpoints. */
  interface Packer {
    void add(Request request, List<Mark> marks) throws IOException;
  }

  /** A prefix that ends with a segment. {@code name} is its hash. */
  private record Prefix(Hash name, int segment, long bytes) {}

  private static final int WARMING_WAVES = 2;

  // Text is rarely denser, and a breakpoint under the provider's minimum costs nothing.
  private static final int FEWEST_BYTES_A_TOKEN = 3;

  /** The share of a prompt that an entry must add to be worth waiting for. */
  private static final double LEAST_GAIN = 0.02;

  final Load load;

  private final Predicate<Role> canEndEntry;
  private final Odds odds;
  private final long leastBytes;
  private final Set<Hash> warm = new HashSet<>();
  private int warmingWavesLeft = WARMING_WAVES;
  private Spool waiting;

  // The wave that is out.
  private Spool sent = new Spool();
  private final Map<Integer, List<Hash>> writes = new HashMap<>();
  private final BitSet readers = new BitSet();
  private final BitSet gaps = new BitSet();

  Lot(Spool requests, Load load, CacheTerms cache, Dialect dialect, Odds odds) throws IOException {
    this.waiting = requests;
    this.load = load;
    this.canEndEntry = cache.mode() == CacheTerms.Mode.EXPLICIT ? dialect::canMark : role -> true;
    this.odds = odds;
    this.leastBytes = (long) cache.minTokens() * FEWEST_BYTES_A_TOKEN;
  }

  boolean hasWaiting() {
    return waiting.size() > 0;
  }

  void nextWave(Packer packer) throws IOException {
    Map<Hash, Integer> users = warmingWavesLeft-- > 0 ? sharedPrefixes() : Map.of();
    if (users.isEmpty() || !pack(packer, users)) {
      pack(packer, Map.of());
    }
  }

  /** Reports how an item of the wave ended, and returns why it missed the cache, if it did. */
  @Nullable Miss ended(int index, Attempt note, @Nullable Usage usage, boolean again) {
    gaps.set(index, again);
    if (usage == null) {
      return null;
    }
    warm.addAll(writes.getOrDefault(index, List.of()));
    if (!usage.cacheReported()) {
      return null;
    }
    boolean reader = readers.get(index) && !writes.containsKey(index);
    if (reader) {
      odds.observe(usage.cached() > 0);
      return usage.cached() > 0 ? null : Miss.UNEXPECTED;
    }
    return note.prefix() == null ? null : Miss.FIRST_USE;
  }

  /** Ends the wave, and hands back those of its requests that are to go again. */
  void returnGaps(Backlog backlog) throws IOException {
    sent.forEach(
        (index, request) -> {
          if (gaps.get(index)) {
            backlog.add(request);
          }
        });
    sent.close();
    sent = new Spool();
    writes.clear();
    readers.clear();
    gaps.clear();
  }

  /** Hands back the wave that did not run, and all that waited for it. */
  void returnAll(Backlog backlog) throws IOException {
    sent.forEach((index, request) -> backlog.add(request));
    waiting.forEach((index, request) -> backlog.add(request));
  }

  @Override
  public void close() throws IOException {
    sent.close();
    waiting.close();
  }

  /**
   * Packs the leaders, or without any shared prefixes, everything. Returns whether it packed any.
   */
  private boolean pack(Packer packer, Map<Hash, Integer> users) throws IOException {
    Set<Hash> claimed = new HashSet<>();
    try (Spool all = waiting) {
      waiting = new Spool();
      all.forEach(
          (position, request) -> {
            List<Prefix> path = path(request);
            Prefix read =
                path.stream()
                    .filter(prefix -> warm.contains(prefix.name()))
                    .reduce((outer, inner) -> inner)
                    .orElse(null);
            List<Prefix> cold = worthWriting(path, read, users, request.size());
            if (users.isEmpty() || leads(cold, claimed)) {
              packer.add(request, send(request, read, cold));
            } else {
              waiting.add(request);
            }
          });
    }
    return sent.size() > 0;
  }

  /**
   * While another wave is to come, one leader writes an outer prefix for the inner ones' leaders.
   */
  private boolean leads(List<Prefix> cold, Set<Hash> claimed) {
    if (cold.isEmpty()
        || claimed.contains(cold.get(warmingWavesLeft > 0 ? 0 : cold.size() - 1).name())) {
      return false;
    }
    cold.forEach(prefix -> claimed.add(prefix.name()));
    return true;
  }

  private List<Mark> send(Request request, @Nullable Prefix read, List<Prefix> cold)
      throws IOException {
    // A pure reader asks for the short lifetime, so that a miss costs the least.
    boolean longLived = !cold.isEmpty() && odds.writesLong();
    List<Mark> marks = new ArrayList<>();
    if (read != null) {
      readers.set(sent.size());
      marks.add(new Mark(read.segment(), longLived));
    }
    if (!cold.isEmpty()) {
      writes.put(sent.size(), cold.stream().map(Prefix::name).toList());
      cold.forEach(prefix -> marks.add(new Mark(prefix.segment(), longLived)));
    }
    sent.add(request);
    return marks;
  }

  /** The forks beyond what the request reads at which an entry pays, outermost first. */
  private List<Prefix> worthWriting(
      List<Prefix> path, @Nullable Prefix read, Map<Hash, Integer> users, long promptBytes) {
    List<Prefix> forks = new ArrayList<>();
    long covered = read == null ? 0 : read.bytes();
    for (int i = 0; i < path.size(); i++) {
      Prefix prefix = path.get(i);
      int through = users.getOrDefault(prefix.name(), 1);
      int onward = i + 1 < path.size() ? users.getOrDefault(path.get(i + 1).name(), 1) : 1;
      if (through > onward
          && prefix.bytes() > covered + promptBytes * LEAST_GAIN
          && odds.warmingPays(through)) {
        forks.add(prefix);
        covered = prefix.bytes();
      }
    }
    while (forks.size() >= Dialect.MAX_MARKS) {
      forks.remove(1);
    }
    return forks;
  }

  /** How many waiting requests have each prefix that more than one has. */
  private Map<Hash, Integer> sharedPrefixes() throws IOException {
    Map<Hash, Integer> users = new HashMap<>();
    Set<Prefix> before = new HashSet<>();
    waiting.forEach(
        (index, request) -> {
          List<Prefix> path = path(request);
          path.stream()
              .filter(before::contains)
              .forEach(prefix -> users.merge(prefix.name(), 2, (count, unused) -> count + 1));
          before.clear();
          before.addAll(path);
        });
    return users;
  }

  /** The prefixes at which the provider could keep an entry. */
  private List<Prefix> path(Request request) {
    List<Prefix> path = new ArrayList<>();
    Hash name = Hash.ROOT;
    long bytes = 0;
    for (int i = 0; i < request.segments().size(); i++) {
      Segment segment = request.segments().get(i);
      name = name.then(segment.digest());
      bytes += segment.size();
      if (bytes >= leastBytes && canEndEntry.test(segment.role())) {
        path.add(new Prefix(name, i, bytes));
      }
    }
    return path;
  }
}
