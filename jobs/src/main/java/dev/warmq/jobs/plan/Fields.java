package dev.warmq.jobs.plan;

import java.nio.ByteBuffer;

/** Arrays inside binary records, each preceded by its length. */
final class Fields {
  private Fields() {}

  static int sizeOf(byte[] bytes) {
    return Integer.BYTES + bytes.length;
  }

  static int sizeOf(int[] ints) {
    return Integer.BYTES * (1 + ints.length);
  }

  static ByteBuffer put(ByteBuffer to, byte[] bytes) {
    return to.putInt(bytes.length).put(bytes);
  }

  static ByteBuffer put(ByteBuffer to, int[] ints) {
    to.putInt(ints.length);
    for (int value : ints) {
      to.putInt(value);
    }
    return to;
  }

  static byte[] getBytes(ByteBuffer from) {
    byte[] bytes = new byte[from.getInt()];
    from.get(bytes);
    return bytes;
  }

  static int[] getInts(ByteBuffer from) {
    int[] ints = new int[from.getInt()];
    for (int i = 0; i < ints.length; i++) {
      ints[i] = from.getInt();
    }
    return ints;
  }
}
