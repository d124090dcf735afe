package dev.warmq.client.schedule;

import dev.warmq.client.call.Miss;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.client.schedule.Node.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The calls bound for one replica, and the choice of which goes next. Each unsent ticket is a
 * reader, a leader, or waiting: on an entry, at its group's gate or for its retry.
 */
final class Lane {
  /** What all the lanes of a scheduler have in common. */
  record Shared(
      Scheduler.Setup setup,
      Pace pace,
      CacheModel model,
      Breakpoints breakpoints,
      GroupGates gates,
      Congestion congestion) {}

  private static final double URGENT_AGE = 0.6;
  private static final double IDLE_SUPPLY = 2;
  private static final double OVERDUE = 2;
  private static final double STRAGGLING = 5;
  private static final double FIRST_STRAGGLER_NANOS = 30e9;
  private static final int MOST_ROUNDS_IN_HAND = 6;
  private static final int FAILURES_TO_YIELD = 2;

  final int replica;

  private final Shared shared;
  private final Pace pace;
  private final PrefixTree tree;
  private final Entries entries;
  private final long ttl;
  private final Set<Ticket> unsent = new HashSet<>();
  private final NavigableSet<Ticket> readers = new TreeSet<>(Ticket.IN_ORDER);
  private final NavigableSet<Ticket> leaders = new TreeSet<>(Ticket.IN_ORDER);
  private final PriorityQueue<Ticket> retries =
      new PriorityQueue<>(Comparator.comparingLong(ticket -> ticket.retryAt));

  // Held back until the next ticket shows what the two share.
  private @Nullable Ticket newest;
  private long orders;
  private int inFlight;
  private int leadersInFlight;
  private long leadersServed;
  private long freshInFlight;
  private long nextLeaderAt;
  private boolean draining;
  private long latestServedStart;
  private boolean queueEnded;

  // The most leaders, one after another, that any path has needed.
  private int longestClimb;

  Lane(int replica, Shared shared) {
    this.replica = replica;
    this.shared = shared;
    this.pace = shared.pace();
    Scheduler.Setup setup = shared.setup();
    this.tree = new PrefixTree(shared.breakpoints().areExplicit() ? setup.canMark() : role -> true);
    this.entries = new Entries(setup.cache(), pace, shared.model(), shared.breakpoints());
    this.ttl = setup.cache().ttl().toNanos();
  }

  int inFlight() {
    return inFlight;
  }

  void add(Ticket ticket) {
    releaseNewest();
    queueEnded = false;
    ticket.order = orders++;
    ticket.claims = List.of();
    tree.add(ticket);
    ticket.path.forEach(entries.residency::reopen);
    unsent.add(ticket);
    shared.gates().add(ticket);
    newest = ticket;
  }

  void noMoreFollow() {
    releaseNewest();
    queueEnded = true;
  }

  private void releaseNewest() {
    if (newest != null) {
      release(newest);
      newest = null;
    }
  }

  /** Takes a ticket that something else had held back. */
  void release(Ticket ticket) {
    entries.released.add(ticket);
  }

  /** Whether it could use more tickets to keep this many slots busy. */
  boolean isHungry(int slots, long now) {
    if (unsent.size() < slots + 2) {
      return true;
    }
    sort(now);
    return unsent.size() < MOST_ROUNDS_IN_HAND * slots
        && leaders.isEmpty()
        && !hasSupply(IDLE_SUPPLY, readers.size(), now);
  }

  /** Gives up every unsent ticket, in order. The lane must get no more calls. */
  List<Ticket> abandon() {
    List<Ticket> tickets = new ArrayList<>(unsent);
    tickets.sort(Ticket.IN_ORDER);
    tickets.forEach(shared.gates()::remove);
    shared.gates().forget(this);
    return tickets;
  }

  long wakeAt(long now) {
    long retry = retries.isEmpty() ? Long.MAX_VALUE : retries.element().retryAt;
    long leader = nextLeaderAt > now ? nextLeaderAt : Long.MAX_VALUE;
    return Math.min(leader, Math.min(retry, entries.nextSettled()));
  }

  @Nullable Turn next(long now, Predicate<Turn> admit) {
    sort(now);
    Turn urgent = keepAlive(now);
    if (urgent != null) {
      return start(urgent, admit);
    }
    sort(now);
    Turn reader = readers.isEmpty() ? null : plan(readers.first(), now);
    Node endangered = null;
    if (!leaders.isEmpty() && needsLeader(now)) {
      Turn leader = plan(leaders.first(), now);
      endangered = awaitedBy(leader, now);
      if (endangered == null && now >= nextLeaderAt && start(leader, admit) != null) {
        return leader;
      }
    }
    if (reader != null) {
      endangered = isMostlyRead(reader) ? null : endangeredBy(reader, false);
      if (endangered == null) {
        return start(reader, admit);
      }
    }
    Turn other = endangered == null ? null : firstThrough(endangered, readers, now);
    if (endangered != null && other == null && !goesInWaves()) {
      // Only a call that passes it can renew it, and all others wait until one does.
      other = firstThrough(endangered, leaders, now);
    }
    other = other != null ? other : behindStraggler(now);
    return other == null ? null : start(other, admit);
  }

  @Nullable Miss ended(Turn turn, boolean served, @Nullable Usage usage, long now) {
    inFlight--;
    leadersInFlight -= turn.isReader() ? 0 : 1;
    freshInFlight -= turn.freshBytes();
    if (served) {
      leadersServed += turn.isReader() ? 0 : 1;
      latestServedStart = Math.max(latestServedStart, turn.startedAt);
      shared.congestion().served(turn.freshAhead, turn.freshBytes(), now - turn.startedAt);
      entries.served(turn, usage, now);
    } else {
      yieldIfFailing(turn);
      entries.failed(turn);
    }
    return usage != null && usage.cacheReported() ? entries.miss(turn, usage) : null;
  }

  void retry(Ticket ticket, long at) {
    for (Node node : ticket.path) {
      node.unsent++;
      entries.residency.reopen(node);
    }
    ticket.retryAt = at;
    unsent.add(ticket);
    retries.add(ticket);
  }

  void remove(Ticket ticket) {
    tree.remove(ticket.path);
    shared.gates().remove(ticket);
  }

  /** Files every released ticket, and makes sure that both queues start with a right one. */
  private void sort(long now) {
    entries.settle(now);
    while (!retries.isEmpty() && retries.element().retryAt <= now) {
      release(retries.remove());
    }
    do {
      while (!entries.released.isEmpty()) {
        List<Ticket> batch = new ArrayList<>(entries.released);
        entries.released.clear();
        batch.sort(Ticket.IN_ORDER);
        batch.forEach(ticket -> file(ticket, now));
      }
    } while (refileHead(readers, now) || refileHead(leaders, now) || !entries.released.isEmpty());
  }

  private void file(Ticket ticket, long now) {
    Node read = entries.deepest(ticket, now);
    if (read != null && read.state != State.WARM) {
      read.await(ticket);
      return;
    }
    List<Node> forks = shared.breakpoints().forks(ticket, read);
    entries.claim(ticket, forks);
    (forks.isEmpty() ? readers : leaders).add(ticket);
  }

  private boolean refileHead(NavigableSet<Ticket> queue, long now) {
    if (queue.isEmpty()) {
      return false;
    }
    Ticket head = queue.first();
    boolean fits = fits(head, queue, now);
    if (fits && queue == leaders && handOver(head, now)) {
      return true;
    }
    if (fits && !shared.gates().park(this, head, now)) {
      return false;
    }
    queue.remove(head);
    entries.dropClaims(head);
    if (!fits) {
      release(head);
    }
    return true;
  }

  /**
   * Gives the lead to the waiting call that writes the most forks that one call can. The first in
   * the queue would write a long conversation a turn at a time, or skip forks that others then pay
   * for again.
   */
  private boolean handOver(Ticket leader, long now) {
    Node read = entries.deepest(leader, now);
    int depth = read == null ? 0 : read.level + 1;
    if (leader.comparedAtDepth == depth) {
      return false;
    }
    int room = shared.breakpoints().room(read);
    Ticket best = leader;
    int bestScore = score(shared.breakpoints().forks(leader, read).size(), room);
    for (Node claim : leader.claims) {
      for (Ticket waiting : claim.waiting) {
        int forks = shared.breakpoints().forks(waiting, read).size();
        longestClimb = Math.max(longestClimb, 1 + forks / room);
        int score = score(forks, room);
        if (score > bestScore) {
          best = waiting;
          bestScore = score;
        }
      }
    }
    if (best != leader) {
      leaders.remove(leader);
      entries.dropClaims(leader);
      release(leader);
      if (entries.released.remove(best)) {
        file(best, now);
      }
    }
    leader.comparedAtDepth = depth;
    best.comparedAtDepth = depth;
    return best != leader;
  }

  /** The more forks the better, up to those that fit, and past that the fewer. */
  private static int score(int forks, int room) {
    return forks <= room ? forks : -forks;
  }

  private boolean fits(Ticket ticket, NavigableSet<Ticket> queue, long now) {
    Node read = entries.deepest(ticket, now);
    return isFree(read) && shared.breakpoints().forks(ticket, read).isEmpty() == (queue == readers);
  }

  private static boolean isFree(@Nullable Node read) {
    return read == null || read.state == State.WARM;
  }

  /** A call that renews an entry which would otherwise expire with readers still to come. */
  private @Nullable Turn keepAlive(long now) {
    NavigableSet<Node> open = entries.residency.open();
    Node node = open.isEmpty() ? null : open.first();
    for (; node != null && now - node.touchedAt > ttl * URGENT_AGE; node = open.higher(node)) {
      entries.age(node, now);
      if (now - node.refreshedAt <= shared.breakpoints().lifetime(node) * URGENT_AGE) {
        continue;
      }
      Turn turn =
          node.state == State.BUSY ? alongside(node, now) : firstThrough(node, readers, now);
      turn = turn != null ? turn : firstThrough(node, leaders, now);
      if (turn != null) {
        return turn;
      }
    }
    return null;
  }

  /** With nothing else to send, a reply that is slow to finish has most likely begun. */
  private @Nullable Turn behindStraggler(long now) {
    for (Node node : entries.held()) {
      double usual = pace.leaderNanos(node.bytes);
      double patience = (usual == 0 ? FIRST_STRAGGLER_NANOS : usual * STRAGGLING) * node.holders;
      if (node.state == State.BUSY && now - node.busySince > patience) {
        Turn turn = alongside(node, now);
        if (turn != null) {
          return turn;
        }
      }
    }
    return null;
  }

  private @Nullable Turn alongside(Node busy, long now) {
    if (busy.waiting.isEmpty()) {
      return null;
    }
    Ticket ticket = busy.waiting.get(0);
    boolean free = entries.deepest(ticket, now) == busy && !shared.gates().isFull(ticket);
    return free ? plan(ticket, now) : null;
  }

  private @Nullable Turn firstThrough(Node node, NavigableSet<Ticket> queue, long now) {
    Ticket ticket = queue.ceiling(Ticket.at(node.firstOrder));
    boolean free =
        ticket != null
            && ticket.passes(node)
            && isFree(entries.deepest(ticket, now))
            && !shared.gates().isFull(ticket);
    return ticket != null && free ? plan(ticket, now) : null;
  }

  /**
   * A group is opened just early enough that its readers are free when the others run out, since
   * every open group is one more that can expire or be evicted.
   */
  private boolean needsLeader(long now) {
    // One with little new text risks nothing, so no slot stays idle beside it.
    if (readers.isEmpty() && entries.isSmall(leaders.first(), now)) {
      return true;
    }
    // Leaders at most double with each round, which gives a queue the time to show itself.
    if (leadersInFlight > leadersServed + 1
        || (leadersInFlight > 1 && freshInFlight > shared.congestion().enough())) {
      return false;
    }
    if (queueEnded && unsent.size() < (longestClimb - 1) * (inFlight + 1) && canKeepAlive()) {
      // The last long chains must start now, or they would finish alone.
      return true;
    }
    if (readers.isEmpty()) {
      return shared.gates().capCalls() || (canKeepAlive() && !hasSupply(IDLE_SUPPLY, 0, now));
    }
    boolean leaderIsFirst = leaders.first().order < readers.first().order;
    return !shared.gates().capCalls()
        && canKeepAlive()
        && !hasSupply(1, leaderIsFirst ? 0 : readers.size(), now);
  }

  private boolean canKeepAlive() {
    int open = entries.residency.open().size();
    return (open + 1) * pace.gap() < ttl * (1 - URGENT_AGE)
        || (readers.isEmpty() && entries.held().isEmpty());
  }

  private boolean hasSupply(double margin, int ready, long now) {
    double rounds =
        shared.setup().cache().leaders() * pace.readersPerWarmUp(shared.model().lagNanos());
    double missing = margin * (inFlight + 1) * rounds - ready;
    for (Node node : entries.held()) {
      if (missing <= 0) {
        break;
      }
      double usual = pace.leaderNanos(node.bytes);
      // A call that later ones have not overtaken is only queueing, and so would another.
      boolean overdue =
          node.state == State.BUSY
              && latestServedStart > node.busySince
              && now - node.busySince > usual * OVERDUE;
      missing -= overdue ? 0 : node.branches;
    }
    return missing <= 0;
  }

  private boolean isMostlyRead(Turn turn) {
    Node read = turn.choice.read();
    return shared.breakpoints().areExplicit()
        || (read != null && 2 * read.bytes > turn.ticket.bytes);
  }

  /**
   * The open entry that a leader must wait for. Once a narrow window is full, the next leaders wait
   * until all its groups have gone and then go together: in a steady flow, half of the cache would
   * hold groups that are finished.
   */
  private @Nullable Node awaitedBy(Turn leader, long now) {
    Node awaited = endangeredBy(leader, draining);
    if (draining && awaited == null) {
      nextLeaderAt = now + pace.overtakingNanos() + 1;
    }
    draining = awaited != null && goesInWaves() && (draining || readers.isEmpty());
    return awaited;
  }

  /** A replica that queues would stand idle between waves. */
  private boolean goesInWaves() {
    return shared.model().isNarrow() && Double.isInfinite(shared.congestion().enough());
  }

  /** The open entry that this call's new text could push out of the cache, if any. */
  private @Nullable Node endangeredBy(Turn turn, boolean any) {
    if (inFlight == 0 && entries.held().isEmpty() && (readers.isEmpty() || turn.isReader())) {
      return null;
    }
    for (Node node : entries.residency.open()) {
      long distance = entries.residency.distance(node) + turn.freshBytes();
      if (node.telling
          && (any || distance > shared.model().window(node.passedOver ? 0 : node.scoutedAt))
          && !turn.ticket.passes(node)) {
        return node;
      }
    }
    return null;
  }

  private Turn plan(Ticket ticket, long now) {
    Breakpoints.Choice choice = shared.breakpoints().choose(ticket, entries.deepest(ticket, now));
    Turn turn = new Turn(this, ticket, choice, pace.bytesPerToken(), now);
    turn.cachedTokens = shared.breakpoints().surelyCached(choice.read());
    Set<Hash> spanning = shared.setup().spanning();
    if (!spanning.isEmpty()) {
      turn.clusterWrites =
          choice.writes().stream()
              .map(node -> ticket.request.prefix(node.segment + 1))
              .filter(spanning::contains)
              .map(prefix -> prefix.then(new Hash(0, replica)))
              .toList();
    }
    return turn;
  }

  private @Nullable Turn start(Turn turn, Predicate<Turn> admit) {
    if (!admit.test(turn)) {
      return null;
    }
    Ticket ticket = turn.ticket;
    Node read = turn.choice.read();
    if (!readers.remove(ticket) && !leaders.remove(ticket) && read != null) {
      read.waiting.remove(ticket);
    }
    unsent.remove(ticket);
    inFlight++;
    leadersInFlight += turn.isReader() ? 0 : 1;
    turn.freshAhead = freshInFlight;
    freshInFlight += turn.freshBytes();
    GroupGates.Route route = shared.gates().enter(ticket, turn.startedAt);
    turn.route = route;
    turn.opensRoute = route != null && !route.isWarm();
    entries.started(turn, turn.startedAt);
    return turn;
  }

  /** Sends a group whose leaders keep failing to the back: the fault may be in its own text. */
  private void yieldIfFailing(Turn turn) {
    List<Node> writes = turn.choice.writes();
    Node group = writes.isEmpty() ? null : writes.get(writes.size() - 1);
    if (group != null && ++group.failedLeaders >= FAILURES_TO_YIELD) {
      group.firstOrder = orders;
      group.waiting.forEach(ticket -> ticket.order = orders++);
      turn.ticket.order = orders++;
    }
  }
}
