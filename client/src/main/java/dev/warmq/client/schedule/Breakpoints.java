package dev.warmq.client.schedule;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.request.Mark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses which of a request's prefixes are worth an entry, and for how long. */
final class Breakpoints {
  /**
   * What one call does to the cache.
   *
   * @param writes the new entries, shortest first
   * @param refreshed every entry whose lifetime starts again, the new ones included
   */
  record Choice(
      @Nullable Node read,
      List<Node> writes,
      List<Node> refreshed,
      boolean writesLong,
      List<Mark> marks) {}

  // Token counts are estimates, and a breakpoint under the minimum costs nothing.
  private static final double MINIMUM_SLACK = 1.3;
  // An automatic cache rounds a hit down to a block, of at most this size.
  static final int BLOCK_TOKENS = 128;
  // An entry that saves less than this share of a call's price is not worth waiting for.
  private static final double LEAST_GAIN = 0.005;
  // For a free server, where a token takes at least this much longer to write than to read.
  private static final double USUAL_OUTPUT_WEIGHT = 4;
  private static final double SAFE_LIFETIME = 0.9;

  private final CacheTerms terms;
  private final Prices prices;
  private final Pace pace;
  private final CacheModel model;
  private final int maxMarks;
  private final boolean storesWhole;

  Breakpoints(
      CacheTerms terms,
      Prices prices,
      Pace pace,
      CacheModel model,
      int maxMarks,
      boolean storesWhole) {
    this.storesWhole = storesWhole;
    this.terms = terms;
    this.prices = prices;
    this.pace = pace;
    this.model = model;
    this.maxMarks = maxMarks;
  }

  boolean areExplicit() {
    return terms.mode() == CacheTerms.Mode.EXPLICIT;
  }

  long lifetime(Node node) {
    Duration longTtl = terms.longTtl();
    return (node.longLived && longTtl != null ? longTtl : terms.ttl()).toNanos();
  }

  /** The tokens that reading an entry takes off a call, allowing for the minimum and for blocks. */
  long surelyCached(@Nullable Node read) {
    long tokens = read == null ? 0 : (long) (read.bytes / pace.bytesPerToken());
    long whole = areExplicit() ? tokens : tokens - BLOCK_TOKENS;
    return whole < terms.minTokens() ? 0 : whole;
  }

  /** The prefixes beyond {@code read} at which a later call would find this one's entry. */
  List<Node> forks(Ticket ticket, @Nullable Node read) {
    if (terms.mode() == CacheTerms.Mode.NONE || !model.writesPay()) {
      return List.of();
    }
    double least =
        Math.max(
            terms.minTokens() * pace.bytesPerToken() / MINIMUM_SLACK,
            (read == null ? 0 : read.bytes) + (ticket.bytes + answerAsBytes()) * LEAST_GAIN);
    List<Node> forks = new ArrayList<>(0);
    for (Node node : ticket.path) {
      if (node.bytes >= least
          && ticket.leavingAt(node) > 0
          && node.seen > terms.leaders()
          && (!outlivedByGap(ticket, read) || paysLongLived(ticket, read, node))
          && (!storesWhole
              || paysWhole(ticket, forks.isEmpty() ? read : forks.get(forks.size() - 1), node))) {
        forks.add(node);
      }
    }
    return forks;
  }

  /** How many entries a call can write or renew, beside the one that it reads. */
  int room(@Nullable Node read) {
    return areExplicit() ? maxMarks - (read == null ? 0 : 1) : Integer.MAX_VALUE;
  }

  Choice choose(Ticket ticket, @Nullable Node read) {
    List<Node> writes = forks(ticket, read);
    List<Node> warm = new ArrayList<>();
    for (int level = 0; read != null && level < read.level; level++) {
      Node node = ticket.path.get(level);
      if (node.isWritten() && (!areExplicit() || ticket.leavingAt(node) > 0)) {
        warm.add(node);
      }
    }
    int room = room(read);
    if (writes.size() > room) {
      writes = mostSaving(writes, read == null ? 0 : read.bytes, room);
    }
    warm.sort(Comparator.comparingLong(node -> node.refreshedAt));
    List<Node> refreshed =
        new ArrayList<>(warm.subList(0, Math.min(warm.size(), room - writes.size())));
    if (read != null) {
      refreshed.add(read);
    }
    refreshed.addAll(writes);
    refreshed.sort(Comparator.comparingInt(node -> node.level));
    boolean writesLong = !writes.isEmpty() && outlivedByGap(ticket, read);
    return new Choice(read, writes, refreshed, writesLong, marks(refreshed, read, writesLong));
  }

  /** The length of prompt that costs as much as a usual answer. */
  private double answerAsBytes() {
    double input = prices.input().doubleValue();
    double weight = input == 0 ? USUAL_OUTPUT_WEIGHT : prices.output().doubleValue() / input;
    return weight * pace.outputTokens() * pace.bytesPerToken();
  }

  private List<Mark> marks(List<Node> nodes, @Nullable Node read, boolean writesLong) {
    if (!areExplicit()) {
      return List.of();
    }
    int longUpTo =
        writesLong ? Integer.MAX_VALUE : read != null && read.longLived ? read.level : -1;
    List<Mark> marks = new ArrayList<>(nodes.size());
    for (Node node : nodes) {
      marks.add(new Mark(node.segment, node.level <= longUpTo));
    }
    return marks;
  }

  /** The first call to leave at an unmarked fork pays again for the text after the last mark. */
  private static List<Node> mostSaving(List<Node> forks, long readBytes, int room) {
    boolean[] chosen = new boolean[forks.size()];
    for (int round = 0; round < room; round++) {
      int best = -1;
      long bestSaving = -1;
      long below = readBytes;
      int above = 0;
      for (int i = 0; i < chosen.length; i++) {
        if (chosen[i]) {
          below = forks.get(i).bytes;
          continue;
        }
        while (above < chosen.length && (above <= i || !chosen[above])) {
          above++;
        }
        long saving = (forks.get(i).bytes - below) * (above - i);
        if (saving > bestSaving) {
          best = i;
          bestSaving = saving;
        }
      }
      chosen[best] = true;
    }
    List<Node> kept = new ArrayList<>(room);
    for (int i = 0; i < chosen.length; i++) {
      if (chosen[i]) {
        kept.add(forks.get(i));
      }
    }
    return kept;
  }

  /** Whether the limits are so tight that an ordinary entry would expire before its next reader. */
  private boolean outlivedByGap(Ticket ticket, @Nullable Node read) {
    return areExplicit() && gap(ticket, read) >= terms.ttl().toNanos() * SAFE_LIFETIME;
  }

  private boolean paysLongLived(Ticket ticket, @Nullable Node read, Node node) {
    Duration longTtl = terms.longTtl();
    if (longTtl == null || gap(ticket, read) >= longTtl.toNanos() * SAFE_LIFETIME) {
      return false;
    }
    double cached =
        prices.cacheWriteLong().doubleValue()
            + (node.unsent - 1) * prices.cacheRead().doubleValue();
    return cached < node.unsent * prices.input().doubleValue();
  }

  /** The entry is paid for in full, and saves its readers only the text beyond {@code base}. */
  private boolean paysWhole(Ticket ticket, @Nullable Node base, Node node) {
    double read = prices.cacheRead().doubleValue();
    double cost = node.bytes * (prices.cacheWrite().doubleValue() - read);
    double saving =
        (node.bytes - (base == null ? 0 : base.bytes)) * (prices.input().doubleValue() - read);
    return ticket.request.messagesFollow(node.segment) && cost < node.unsent * saving;
  }

  private double gap(Ticket ticket, @Nullable Node read) {
    return pace.gapAfter(ticket.bytes - (read == null ? 0 : read.bytes));
  }
}
