package dev.warmq.jobs.order;

/** What sharing is worth after a fixed prefix, to a provider that caches nothing short. */
record Worth(long prefixBytes, long minimumBytes) {
  /** The bytes that one more row reads from the cache by sharing this much of its span. */
  long of(long sharedBytes) {
    long bytes = prefixBytes + sharedBytes;
    return bytes < minimumBytes ? 0 : bytes;
  }

  /**
   * Whether sharing this much is a reason to move segments. The minimum is really in tokens, so
   * what comes near it in bytes may well reach it.
   */
  boolean mayPay(long sharedBytes) {
    return sharedBytes > 0 && 2 * (prefixBytes + sharedBytes) >= minimumBytes;
  }
}
