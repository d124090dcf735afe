package dev.warmq.jobs.render;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Remembers what recent texts gave. Documents and chunks recur, and comparing bytes costs a small
 * part of checking and hashing them. When full, it starts afresh.
 */
final class Memo<T> {
  private static final int ENTRY_BYTES = 128;
  private static final int SAMPLES = 8;

  private record Entry<T>(byte[] text, T value) {}

  private final Map<Integer, Entry<T>> bySample = new HashMap<>();
  private final long capacity;
  private long held;

  private Memo(long capacity) {
    this.capacity = capacity;
  }

  /** For values that come in runs. A wide table has one of these for each column. */
  static <T> Memo<T> small() {
    return new Memo<>(1 << 20);
  }

  /** For chunks, which recur far apart. */
  static <T> Memo<T> large() {
    return new Memo<>(16 << 20);
  }

  T get(byte[] text, Function<byte[], T> compute) {
    Integer sample = sample(text);
    Entry<T> entry = bySample.get(sample);
    if (entry == null || !Arrays.equals(entry.text(), text)) {
      entry = new Entry<>(text, compute.apply(text));
      if (held > capacity) {
        bySample.clear();
        held = 0;
      }
      bySample.put(sample, entry);
      held += text.length + ENTRY_BYTES;
    }
    return entry.value();
  }

  private static int sample(byte[] text) {
    int mix = text.length;
    for (int at = text.length - 1; at >= 0; at -= text.length / SAMPLES + 1) {
      mix = mix * 31 + text[at];
    }
    return mix;
  }
}
