package dev.warmq.client.simulator;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One replica's cache entries, which expire when idle and are evicted least recently used first.
 */
final class PrefixStore {
  /** Bounds the simulator's own memory where the provider's capacity does not. */
  private static final int MAX_ENTRIES = 500_000;

  private static final class Entry {
    long tokens;
    int uses;
    long readableAt = Long.MAX_VALUE;
    long lifetime;
    long usedAt;

    boolean expired(long now) {
      return now - usedAt >= lifetime;
    }
  }

  private final Map<Long, Entry> oldestFirst = new LinkedHashMap<>();
  private final long capacityTokens;
  private final int usesNeeded;
  private long heldTokens;

  PrefixStore(long capacityTokens, int usesNeeded) {
    this.capacityTokens = capacityTokens;
    this.usesNeeded = usesNeeded;
  }

  boolean readable(long prefix, long now) {
    Entry entry = oldestFirst.get(prefix);
    return entry != null && entry.readableAt <= now && !entry.expired(now);
  }

  /**
   * Writes or renews an entry.
   *
   * @param tokens what it adds to the entry before it, with which it shares the rest
   */
  void use(long prefix, long tokens, long lifetime, long now, long readableAt) {
    Entry entry = oldestFirst.remove(prefix);
    if (entry != null && entry.expired(now)) {
      heldTokens -= entry.tokens;
      entry = null;
    }
    if (entry == null) {
      entry = new Entry();
      entry.tokens = tokens;
      heldTokens += tokens;
    }
    if (++entry.uses >= usesNeeded) {
      entry.readableAt = Math.min(entry.readableAt, readableAt);
    }
    entry.lifetime = Math.max(entry.lifetime, lifetime);
    entry.usedAt = now;
    oldestFirst.put(prefix, entry);
  }

  void evict(long now) {
    for (Iterator<Entry> entries = oldestFirst.values().iterator(); entries.hasNext(); ) {
      Entry oldest = entries.next();
      if (heldTokens <= capacityTokens
          && oldestFirst.size() <= MAX_ENTRIES
          && !oldest.expired(now)) {
        return;
      }
      heldTokens -= oldest.tokens;
      entries.remove();
    }
  }
}
