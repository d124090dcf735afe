package dev.warmq.client.schedule;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Follows a replica's least-recently-used order. An entry survives while its reuse distance, the
 * distinct text touched since its last use, fits in the cache. Entries that still have readers to
 * come are open; all other text only counts as a total.
 */
final class Residency {
  private final NavigableSet<Node> open = new TreeSet<>(Comparator.comparingLong(n -> n.touch));
  private long openBytes;
  private long retiredBytes;
  private long touches;

  /** The open entries, least recently used first. */
  NavigableSet<Node> open() {
    return open;
  }

  /** Notes text that entered the cache and that nothing will read. */
  void passed(long bytes) {
    retiredBytes += bytes;
  }

  void touch(Node node, long now) {
    close(node);
    node.touch = ++touches;
    node.touchedAt = now;
    if (node.unsent == 0) {
      retiredBytes += node.ownBytes();
    }
    node.retiredAtTouch = retiredBytes;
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

  long distance(Node node) {
    long distance = node.ownBytes() + retiredBytes - node.retiredAtTouch;
    for (Node later : open.tailSet(node, false)) {
      distance += later.ownBytes();
    }
    return distance;
  }

  /** The entry's distance if every other open entry is used before it. */
  long worstDistance(Node node) {
    return openBytes + retiredBytes - node.retiredAtTouch;
  }
}
