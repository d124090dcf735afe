package dev.warmq.jobs.plan;

/** A row's place in the input, packed into a long that sorts in the input's order. */
final class Locator {
  private static final int INDEX_BITS = 40;

  private Locator() {}

  static long of(int partition, long index) {
    return (long) partition << INDEX_BITS | index;
  }

  static int partition(long locator) {
    return (int) (locator >>> INDEX_BITS);
  }

  static long index(long locator) {
    return locator & ((1L << INDEX_BITS) - 1);
  }
}
