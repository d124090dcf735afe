package dev.warmq.client.schedule;

import dev.warmq.client.call.Miss;
import dev.warmq.client.request.Hash;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A prefix, and what we believe one replica's cache holds of it. Times are in nanoseconds. */
final class Node {
  enum State {
    COLD,
    /** A queued leader will write it. */
    PLANNED,
    /** A call in flight is writing it, or finding out whether it is there. */
    BUSY,
    /** Written, but the provider needs more time before it can be read. */
    SETTLING,
    WARM
  }

  /** Finds a node in its tree. */
  record Key(@Nullable Node parent, Hash digest) {}

  final Key key;

  /** Its index in the path of each ticket that passes it. */
  final int level;

  /** The index of its last segment. */
  final int segment;

  final long bytes;

  /** The order of the first ticket that passes it. */
  long firstOrder;

  int seen;
  int unsent;
  int unfinished;

  State state = State.COLD;
  List<Ticket> waiting = new ArrayList<>(0);

  /** How many of the waiting can go at once when it turns warm. */
  int branches;

  /** The length of the entry that this one extends. */
  long base;

  int writes;
  int failedLeaders;
  int holders;
  boolean longLived;

  /** Whether a reply's usage shows clearly if this entry was read. */
  boolean telling;

  /** Whether it has been read since it was written. */
  boolean confirmed;

  CacheModel.@Nullable Trial trial;
  CacheModel.@Nullable Trial passedTrial;

  /** The reuse distance of its latest trial, if that was a scout. */
  long scoutedAt;

  /** Whether its latest call read a longer entry, so that no readers are following a scout. */
  boolean passedOver;

  Miss whyCold = Miss.FIRST_USE;

  long busySince;
  long writtenAt;
  long readableAt;

  /** When its lifetime last began, if the calls in flight are served. */
  long refreshedAt;

  /** The same, counting only calls known to have been served. */
  long servedAt;

  long touchedAt;
  long touch;
  long retiredAtTouch;

  Node(Key key, int level, int segment, long bytes) {
    this.key = key;
    this.level = level;
    this.segment = segment;
    this.bytes = bytes;
  }

  long ownBytes() {
    return bytes - base;
  }

  boolean isWritten() {
    return state != State.COLD && state != State.PLANNED;
  }

  void await(Ticket ticket) {
    int next = level + 1;
    boolean sameBranch =
        !waiting.isEmpty()
            && next < ticket.path.size()
            && waiting.get(waiting.size() - 1).passes(ticket.path.get(next));
    branches += sameBranch ? 0 : 1;
    waiting.add(ticket);
  }

  void releaseInto(List<Ticket> released) {
    released.addAll(waiting);
    waiting = new ArrayList<>(0);
    branches = 0;
  }
}
