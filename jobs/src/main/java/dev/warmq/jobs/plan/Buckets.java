package dev.warmq.jobs.plan;

/** Splits each doubling of a value into {@code 2^bits} buckets. Small values get one each. */
final class Buckets {
  private Buckets() {}

  static int indexOf(long value, int bits) {
    int shift = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(value) - bits);
    return (shift << bits) + (int) (value >>> shift);
  }

  static long largestIn(int index, int bits) {
    int shift = Math.max(0, (index >>> bits) - 1);
    return ((index - (shift << bits) + 1L) << shift) - 1;
  }
}
