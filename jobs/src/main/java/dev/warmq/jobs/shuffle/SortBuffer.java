package dev.warmq.jobs.shuffle;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Up to 256 MB of records in one flat array, sorted by key.
 *
 * <p>Comparing keys where they lie would miss the CPU's cache at every step. So each record has a
 * {@code long} entry that holds four bytes of its key, how many of them exist, and its offset. The
 * entries are sorted as numbers, and each stretch of ties again by the next bytes that differ.
 */
final class SortBuffer {
  private static final int OFFSET_BITS = 28;
  private static final int LENGTH_BITS = 3;
  private static final int STEP = Integer.BYTES;

  /** A record is the length of its key and of its value, and then both. */
  private static final int HEADER = 2 * Integer.BYTES;

  private static final int OFFSET_MASK = (1 << OFFSET_BITS) - 1;

  private ByteBuffer records = ByteBuffer.allocate(1 << 12);
  private long[] entries = new long[64];
  private int count;

  void add(byte[] key, byte[] value) {
    int needed = records.position() + HEADER + key.length + value.length;
    if (needed > records.capacity()) {
      records = ByteBuffer.allocate(Math.max(needed, 2 * records.capacity())).put(records.flip());
    }
    if (count == entries.length) {
      entries = Arrays.copyOf(entries, 2 * count);
    }
    entries[count++] = records.position();
    records.putInt(key.length).putInt(value.length).put(key).put(value);
  }

  long bytes() {
    return records.position() + (long) count * Long.BYTES;
  }

  void clear() {
    records.clear();
    count = 0;
  }

  /** The run is valid until the buffer changes. */
  Run sorted() {
    if (count > 1) {
      sort(0, count, 0);
    }
    return new Run() {
      private int next;
      private int at;

      @Override
      public boolean hasNext() {
        return next < count;
      }

      @Override
      public byte[] nextKey() {
        at = offset(next++);
        return Arrays.copyOfRange(records.array(), at + HEADER, keyEnd(at));
      }

      @Override
      public byte[] value() {
        int from = keyEnd(at);
        return Arrays.copyOfRange(records.array(), from, from + records.getInt(at + Integer.BYTES));
      }
    };
  }

  /** Sorts entries whose keys agree in their first {@code agreed} bytes. */
  private void sort(int from, int to, int agreed) {
    int depth = agreed + commonLength(from, to, agreed);
    for (int i = from; i < to; i++) {
      entries[i] = entry(offset(i), depth);
    }
    Arrays.sort(entries, from, to);
    int start = from;
    while (start < to) {
      long step = entries[start] >>> OFFSET_BITS;
      int end = start + 1;
      while (end < to && entries[end] >>> OFFSET_BITS == step) {
        end++;
      }
      boolean keysGoOn = (step & (1 << LENGTH_BITS) - 1) > STEP;
      if (end - start > 1 && keysGoOn) {
        sort(start, end, depth + STEP);
      }
      start = end;
    }
  }

  private int commonLength(int from, int to, int skipped) {
    byte[] bytes = records.array();
    int first = offset(from) + HEADER + skipped;
    int common = keyEnd(offset(from)) - first;
    for (int i = from + 1; i < to && common > 0; i++) {
      int at = offset(i);
      int mismatch =
          Arrays.mismatch(bytes, first, first + common, bytes, at + HEADER + skipped, keyEnd(at));
      common = mismatch < 0 ? common : mismatch;
    }
    return common;
  }

  /** A short key is padded with zeros, so its length must break the tie with a longer one. */
  private long entry(int at, int depth) {
    int from = at + HEADER + depth;
    int left = keyEnd(at) - from;
    long step = 0;
    for (int i = 0; i < STEP; i++) {
      step = step << Byte.SIZE | (i < left ? Byte.toUnsignedInt(records.get(from + i)) : 0);
    }
    return (step << LENGTH_BITS | Math.min(left, STEP + 1)) << OFFSET_BITS | at;
  }

  private int offset(int index) {
    return (int) entries[index] & OFFSET_MASK;
  }

  private int keyEnd(int at) {
    return at + HEADER + records.getInt(at);
  }
}
