package dev.warmq.client.schedule;

import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Miss;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Orders calls so that each shared prefix is written once and read by all the others, with every
 * slot busy. Requests must arrive sorted by path. Times are nanoseconds from zero on any monotonic
 * clock, and one thread makes all the calls.
 */
public final class Scheduler {
  /*
   * Sorting is not enough, because an entry cannot be read until its writer has begun to answer.
   * So the first call through a cold prefix is its leader, and the others wait. Waiting costs no
   * time as long as other groups fill the slots, but each open group can expire or be evicted. A
   * lane therefore opens a group only when the readers in hand would run out before a new leader
   * returns, and only if the new text leaves every open entry within the eviction window.
   *
   * The bill comes first: where the window is too narrow to fill the slots, they stay idle.
   */

  /**
   * What a scheduler needs to know.
   *
   * @param canMark whether a segment with a role can carry a breakpoint
   * @param dispatchers how many schedulers share the provider in this run
   * @param spanning the prefixes that other dispatchers send too
   * @param memoryBytes the most distinct text to hold
   * @param storesWhole whether an entry costs its whole prefix, even where a shorter one is cached
   */
  public record Setup(
      CacheTerms cache,
      Prices prices,
      Limits limits,
      int replicas,
      int maxMarks,
      Predicate<Role> canMark,
      int dispatchers,
      Set<Hash> spanning,
      long memoryBytes,
      boolean storesWhole) {}

  private static final int LOOK_AHEAD = 4096;
  private static final long LONGEST_NAP = Duration.ofMillis(250).toNanos();
  private static final long NOT_HELD = -1;

  private final Setup setup;
  private final Lane.Shared shared;
  private final Backlog backlog;
  private final List<Replica> replicas = new ArrayList<>();
  private boolean heldBack;
  private long heldBackSince = NOT_HELD;

  public Scheduler(Setup setup, Iterator<Request> sorted) {
    this.setup = setup;
    int concurrency = setup.limits().concurrency();
    Pace pace = new Pace(setup.limits());
    CacheModel model = new CacheModel(setup.cache(), pace, concurrency, setup.dispatchers());
    Breakpoints breakpoints =
        new Breakpoints(
            setup.cache(), setup.prices(), pace, model, setup.maxMarks(), setup.storesWhole());
    shared =
        new Lane.Shared(
            setup, pace, model, breakpoints, new GroupGates(setup.cache()), new Congestion());
    int lookAhead = Math.max(LOOK_AHEAD * Math.min(4, setup.replicas()), 16 * concurrency);
    backlog = new Backlog(sorted, lookAhead, setup.memoryBytes(), setup.replicas());
    for (int i = 0; i < setup.replicas(); i++) {
      replicas.add(new Replica(new Lane(i, shared)));
    }
  }

  /**
   * Starts the best call that {@code admit} lets through, or returns null if none can go now. Once
   * {@code admit} has said yes, that call is the result.
   */
  public @Nullable Turn next(long now, Predicate<Turn> admit) {
    List<Lane> lanes = lanesByLoad(now);
    int slots = -Math.floorDiv(-setup.limits().concurrency(), lanes.size());
    deal(lanes, slots, now);
    heldBack = false;
    for (Lane lane : lanes) {
      boolean free = passes(lane.inFlight() < slots);
      Turn turn = free ? lane.next(now, offered -> passes(admit.test(offered))) : null;
      if (turn != null) {
        shared.pace().started(heldBackSince == NOT_HELD ? 0 : now - heldBackSince);
        heldBackSince = NOT_HELD;
        return turn;
      }
    }
    if (!heldBack) {
      heldBackSince = NOT_HELD;
    } else if (heldBackSince == NOT_HELD) {
      heldBackSince = now;
    }
    return null;
  }

  /**
   * Reports how a call ended.
   *
   * @param cause why it gave no answer, or null if it did
   * @param retryIn how soon to send the request again, or null if it is finished
   * @return why the call missed the cache, or null if it did not or the provider does not say
   */
  public @Nullable Miss ended(
      Turn turn,
      @Nullable Cause cause,
      @Nullable Usage usage,
      @Nullable Duration retryIn,
      long now) {
    boolean served = usage != null || cause == null || cause == Cause.INVALID;
    if (served) {
      shared.pace().served(!turn.isReader(), turn.promptBytes(), now - turn.startedAt);
    }
    if (usage != null) {
      shared.pace().counted(turn.promptBytes(), usage);
      shared.model().replied(usage);
    } else if (served) {
      shared.model().repliedWithoutUsage();
    }
    Miss miss = turn.lane.ended(turn, served, usage, now);
    shared.gates().leave(turn, served).forEach(parked -> parked.lane().release(parked.ticket()));
    Replica replica = replicas.get(turn.replica());
    boolean abandoned = replica.lane() != turn.lane;
    if (retryIn == null || abandoned) {
      turn.lane.remove(turn.ticket);
    }
    if (retryIn == null) {
      backlog.finished(turn.ticket);
    } else if (abandoned) {
      backlog.takeBack(List.of(turn.ticket));
    } else {
      // A retry goes while its prefix is warm.
      long wait = Math.min(retryIn.toNanos(), setup.cache().ttl().toNanos() / 2);
      turn.lane.retry(turn.ticket, now + wait);
    }
    if (!abandoned && replica.isFailing(cause) && lanesByLoad(now).size() > 1) {
      backlog.takeBack(turn.lane.abandon());
      replica.rest(new Lane(turn.replica(), shared), now);
    }
    return miss;
  }

  /** When to ask again if no call ends first. */
  public long wakeAt(long now) {
    long wake = now + Math.min(LONGEST_NAP, setup.cache().ttl().toNanos() / 20);
    for (Replica replica : replicas) {
      long due = replica.lane().wakeAt(now);
      wake = due > now ? Math.min(wake, due) : wake;
    }
    return wake;
  }

  /** Whether every request of the queue has finished. */
  public boolean isDone() {
    backlog.fill();
    return inView() == 0;
  }

  /** How many of the requests read so far have not finished. */
  public int inView() {
    return backlog.unfinished();
  }

  /** Notes a limit that says no, since the time lost to limits is what sets the pace. */
  private boolean passes(boolean withinLimit) {
    heldBack |= !withinLimit;
    return withinLimit;
  }

  private List<Lane> lanesByLoad(long now) {
    List<Lane> lanes = new ArrayList<>(replicas.size());
    for (Replica replica : replicas) {
      if (replica.isUp(now)) {
        lanes.add(replica.lane());
      }
    }
    lanes.sort(Comparator.comparingInt(Lane::inFlight));
    return lanes;
  }

  /** Replicas take work only as they need it, which balances the slow against the quick. */
  private void deal(List<Lane> lanes, int slots, long now) {
    backlog.fill();
    for (boolean dealt = true; dealt; ) {
      dealt = false;
      for (Lane lane : lanes) {
        if (backlog.hasRun() && (replicas.size() == 1 || lane.isHungry(slots, now))) {
          backlog.nextRun(lanes.size(), slots).forEach(lane::add);
          dealt = true;
        }
      }
    }
    if (backlog.isDealt()) {
      lanes.forEach(Lane::noMoreFollow);
    }
  }
}
