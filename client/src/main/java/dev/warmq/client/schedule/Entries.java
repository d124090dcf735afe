package dev.warmq.client.schedule;

import dev.warmq.client.call.Miss;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.schedule.Node.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The life of the entries in one replica's cache: calls write, read and refresh them, and time and
 * other text take them away. Tickets that a change sets free collect in {@link #released}.
 */
final class Entries {
  // Providers round cached tokens down to blocks, and our own counts are estimates.
  private static final int TELLING_TOKENS = 256;
  private static final double TELLING_SHARE = 0.1;
  private static final double CLEAR_OF_MINIMUM = 1.15;
  private static final double TRUSTED_LIFETIME = 0.98;
  private static final double ALONE = 1.5;

  final List<Ticket> released = new ArrayList<>();
  final Residency residency;

  private final CacheTerms terms;
  private final Pace pace;
  private final CacheModel model;
  private final Breakpoints breakpoints;
  private final Set<Node> held = new LinkedHashSet<>();
  private final PriorityQueue<Node> settling =
      new PriorityQueue<>(Comparator.comparingLong(node -> node.readableAt));

  Entries(CacheTerms terms, Pace pace, CacheModel model, Breakpoints breakpoints) {
    this.terms = terms;
    this.pace = pace;
    this.residency = new Residency(pace);
    this.model = model;
    this.breakpoints = breakpoints;
  }

  /** The entries that are busy or settling. */
  Set<Node> held() {
    return held;
  }

  long nextSettled() {
    return settling.isEmpty() ? Long.MAX_VALUE : settling.element().readableAt;
  }

  void settle(long now) {
    while (nextSettled() <= now) {
      become(settling.remove(), State.WARM);
    }
  }

  /** The longest prefix of the ticket that is in the cache or on its way there by another call. */
  @Nullable Node deepest(Ticket ticket, long now) {
    for (int level = ticket.path.size() - 1; level >= 0; level--) {
      Node node = ticket.path.get(level);
      age(node, now);
      if (node.state != State.COLD && !ticket.claims.contains(node)) {
        return node;
      }
    }
    return null;
  }

  /** Brings our belief about a warm entry up to date. */
  void age(Node node, long now) {
    if (node.state != State.WARM) {
      return;
    }
    if (now - node.refreshedAt >= breakpoints.lifetime(node) * TRUSTED_LIFETIME) {
      lose(node, Miss.EXPIRED);
    } else if (model.isEvicted(residency.distance(node)) && !isAlone(node)) {
      lose(node, Miss.UNEXPECTED);
    } else if (!node.confirmed && now < node.writtenAt + model.lagNanos()) {
      node.readableAt = node.writtenAt + model.lagNanos();
      become(node, State.SETTLING);
      settling.add(node);
    }
  }

  /** Whether the call has too little new text to crowd a cache or to make a replica queue. */
  boolean isSmall(Ticket ticket, long now) {
    Node read = deepest(ticket, now);
    return ticket.bytes - (read == null ? 0 : read.bytes) < TELLING_TOKENS * pace.bytesPerToken();
  }

  void claim(Ticket leader, List<Node> forks) {
    leader.claims = forks;
    forks.forEach(node -> node.state = State.PLANNED);
  }

  void dropClaims(Ticket ticket) {
    for (Node node : ticket.claims) {
      if (node.state == State.PLANNED) {
        become(node, State.COLD);
      }
    }
    ticket.claims = List.of();
  }

  void started(Turn turn, long now) {
    Breakpoints.Choice choice = turn.choice;
    List<Node> holds = new ArrayList<>(choice.writes());
    Node read = choice.read();
    if (read != null && (read.state == State.BUSY || beginTrial(turn, read, now))) {
      holds.add(read);
    }
    long cached = read == null ? 0 : read.bytes;
    for (Node node : choice.writes()) {
      node.base = cached;
      node.longLived = choice.writesLong();
      node.confirmed = false;
      node.scoutedAt = 0;
      node.telling = isTelling(node, pace.bytesPerToken());
      cached = node.bytes;
    }
    for (Node node : holds) {
      node.state = State.BUSY;
      node.busySince = now;
      node.holders++;
      held.add(node);
    }
    turn.holds = holds;
    dropClaims(turn.ticket);
    choice.refreshed().forEach(node -> node.refreshedAt = now);
    residency.retire(breakpoints.areExplicit() ? 0 : turn.ticket.bytes - cached, now);
    for (int level = turn.ticket.path.size() - 1; level >= 0; level--) {
      Node node = turn.ticket.path.get(level);
      node.unsent--;
      node.passedOver = read != null && level < read.level;
      if (node.isWritten()) {
        residency.touch(node, now);
      }
    }
  }

  /** For a call that the provider processed, whatever became of its answer. */
  void served(Turn turn, @Nullable Usage usage, long now) {
    Reading reading = usage != null && usage.cacheReported() ? new Reading(turn, usage) : null;
    Node read = turn.choice.read();
    if (read != null && reading != null) {
      learn(turn, read, reading, now);
    }
    for (Node node : turn.choice.refreshed()) {
      node.servedAt = Math.max(node.servedAt, turn.startedAt);
    }
    for (Node node : turn.holds) {
      node.holders--;
      node.failedLeaders = 0;
      if (node.state == State.BUSY) {
        if (node.writes < terms.leaders()) {
          written(node, reading, now);
        }
        become(node, node.writes < terms.leaders() ? State.COLD : State.WARM);
      }
    }
    endTrial(turn);
  }

  void failed(Turn turn) {
    for (Node node : turn.choice.refreshed()) {
      if (node.refreshedAt == turn.startedAt && node.writes > 0) {
        node.refreshedAt = node.servedAt;
      }
    }
    for (Node node : turn.holds) {
      if (--node.holders == 0 && node.state == State.BUSY) {
        become(node, node.writes < terms.leaders() ? State.COLD : State.WARM);
      }
    }
    endTrial(turn);
  }

  /** Why the call did not read all that it shares with other calls; null if it did. */
  @Nullable Miss miss(Turn turn, Usage usage) {
    Reading reading = new Reading(turn, usage);
    Node read = turn.choice.read();
    List<Node> writes = turn.choice.writes();
    Node shared = writes.isEmpty() ? read : writes.get(writes.size() - 1);
    if (shared == null) {
      shared = turn.ticket.path.stream().filter(n -> n.seen > 1).reduce((a, b) -> b).orElse(null);
    }
    if (shared == null) {
      return usage.cached() > 0 ? null : Miss.FIRST_USE;
    }
    if (usage.cached() > 0 && (reading.found(shared) || !reading.tells(shared))) {
      return shared == read || reading.tells(shared) ? null : shared.whyCold;
    }
    if (reading.tokens(shared.bytes) < Math.max(terms.minTokens(), TELLING_TOKENS)) {
      return Miss.UNDER_MINIMUM;
    }
    return shared == read && !turn.opensRoute ? Miss.UNEXPECTED : shared.whyCold;
  }

  /** Returns whether the other readers must wait for the result. */
  private boolean beginTrial(Turn turn, Node read, long now) {
    if (!read.telling || turn.opensRoute) {
      return false;
    }
    if (read.trial != null) {
      turn.behind = read.trial;
      return false;
    }
    long age = read.confirmed ? CacheModel.LONG_AGO : now - read.writtenAt;
    CacheModel.Trial trial =
        model.trial(
            age, residency.distance(read), isAlone(read), read.confirmed ? read.scoutedAt : 0);
    read.trial = trial;
    read.scoutedAt = trial.scout() ? trial.distance() : 0;
    turn.trial = trial;
    return trial.scout();
  }

  private void endTrial(Turn turn) {
    Node read = turn.choice.read();
    if (read != null && turn.trial != null) {
      read.trial = null;
    }
  }

  private void learn(Turn turn, Node read, Reading reading, long now) {
    boolean found = reading.found(read);
    long missing = reading.missingBytes(read);
    CacheModel.Trial trial = turn.trial;
    if (trial == null) {
      if (turn.behind != null && turn.behind == read.passedTrial) {
        model.reread(found, missing);
      }
      return;
    }
    boolean rounding = reading.tokens(missing) <= Breakpoints.BLOCK_TOKENS;
    read.confirmed = found && (rounding || !model.isEroded(trial, missing, read.ownBytes()));
    if (read.confirmed) {
      read.passedTrial = trial;
      model.hit(trial, missing);
    } else if (!model.missed(trial, found, now - turn.startedAt) && trial.scout()) {
      read.writtenAt = now;
    }
  }

  private void written(Node node, @Nullable Reading reading, long now) {
    node.writes++;
    node.writtenAt = now;
    node.telling = reading == null ? node.telling : reading.tells(node);
  }

  /** Whether the entry is large enough for a reply's usage to show clearly if it was read. */
  private boolean isTelling(Node node, double bytesPerToken) {
    return node.bytes / bytesPerToken >= terms.minTokens() * CLEAR_OF_MINIMUM
        && node.ownBytes() / bytesPerToken >= TELLING_TOKENS
        && node.ownBytes() >= node.bytes * TELLING_SHARE;
  }

  private boolean isAlone(Node node) {
    return residency.distance(node) <= node.bytes * ALONE;
  }

  private void lose(Node node, Miss why) {
    node.whyCold = why;
    node.writes = 0;
    become(node, State.COLD);
  }

  private void become(Node node, State state) {
    node.state = state;
    if (state == State.SETTLING) {
      held.add(node);
      return;
    }
    held.remove(node);
    if (state == State.COLD) {
      residency.close(node);
    }
    node.releaseInto(released);
  }

  /** A reply's cached tokens, laid against the prompt's bytes. */
  private final class Reading {
    private final double bytesPerToken;
    private final double cachedBytes;

    Reading(Turn turn, Usage usage) {
      bytesPerToken = (double) turn.ticket.bytes / Math.max(1, usage.input());
      cachedBytes = usage.cached() * bytesPerToken;
    }

    double tokens(long bytes) {
      return bytes / bytesPerToken;
    }

    boolean found(Node node) {
      return missingBytes(node) <= node.ownBytes() / 2;
    }

    long missingBytes(Node node) {
      return (long) Math.max(0, node.bytes - cachedBytes);
    }

    boolean tells(Node node) {
      return isTelling(node, bytesPerToken);
    }
  }
}
