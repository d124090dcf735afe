package dev.warmq.client.dialect;

import dev.warmq.client.request.Segment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Derives something from a tool or schema once. It is bounded, as rows can bring their own. */
final class Memo<T> {
  private static final int MAX_ENTRIES = 1024;

  private final Map<Segment, T> known = new ConcurrentHashMap<>();
  private final Function<Segment, T> derive;

  Memo(Function<Segment, T> derive) {
    this.derive = derive;
  }

  T of(Segment segment) {
    if (known.size() >= MAX_ENTRIES) {
      known.clear();
    }
    return known.computeIfAbsent(segment, derive);
  }
}
