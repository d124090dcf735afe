package dev.warmq.client.schedule;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Follows a replica's least-recently-used order. An entry survives while its reuse distance, the
 * distinct text touched since its last use, fits in the cache. Entries that still have readers to
 * come are open; all other text is retired, and only counts as a total.
 */
final class Residency {
  private record Retired(long at, long bytes) {}

  private final Pace pace;
  private final NavigableSet<Node> open = new TreeSet<>(Comparator.comparingLong(n -> n.touch));
  private final Deque<Retired> justRetired = new ArrayDeque<>();
  private long openBytes;
  private long retiredBytes;
  private long surelyRetiredBytes;
  private long touches;

  Residency(Pace pace) {
    this.pace = pace;
  }

  /** The open entries, least recently used first. */
  NavigableSet<Node> open() {
    return open;
  }

  /** Notes text that is in the cache and that nothing will read. */
  void retire(long bytes, long now) {
    retiredBytes += bytes;
    justRetired.add(new Retired(now, bytes));
    double horizon = now - pace.overtakingNanos();
    while (!justRetired.isEmpty() && justRetired.element().at() < horizon) {
      surelyRetiredBytes += justRetired.remove().bytes();
    }
  }

  void touch(Node node, long now) {
    close(node);
    node.touch = ++touches;
    node.touchedAt = now;
    retire(node.unsent == 0 ? node.ownBytes() : 0, now);
    node.retiredAtTouch = surelyRetiredBytes;
    reopen(node);
  }

  /** For an entry that has a reader again. */
  void reopen(Node node) {
    if (node.unsent > 0 && node.isWritten() && open.add(node)) {
      openBytes += node.ownBytes();
    }
  }

  void close(Node node) {
    if (open.remove(node)) {
      openBytes -= node.ownBytes();
    }
  }

  /** The entry's reuse distance, taking it that every other open entry is used before it. */
  long distance(Node node) {
    return openBytes + retiredBytes - node.retiredAtTouch;
  }
}
