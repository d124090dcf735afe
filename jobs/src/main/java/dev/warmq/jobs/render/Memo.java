package dev.warmq.jobs.render;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what recent texts gave. Documents and chunks recur, and comparing bytes costs a small
 * part of checking and hashing them.
 */
final class Memo<T> {
  private static final int SLOTS = 256;
  // Long texts share a few slots, which bounds the memory held.
  private static final int LONG_TEXT = 32 * 1024;
  private static final int LONG_SLOTS = 4;

  private record Entry<T>(byte[] text, T value) {}

  private final List<@Nullable Entry<T>> entries =
      new ArrayList<>(Collections.nCopies(SLOTS + LONG_SLOTS, null));

  T get(byte[] text, Function<byte[], T> compute) {
    int slot = slot(text);
    Entry<T> entry = entries.get(slot);
    if (entry == null || !Arrays.equals(entry.text(), text)) {
      entry = new Entry<>(text, compute.apply(text));
      entries.set(slot, entry);
    }
    return entry.value();
  }

  private static int slot(byte[] text) {
    int length = text.length;
    int mix = length == 0 ? 0 : (length * 31 + text[length / 2]) * 31 + text[length - 1];
    return length > LONG_TEXT ? SLOTS + Math.floorMod(mix, LONG_SLOTS) : Math.floorMod(mix, SLOTS);
  }
}
