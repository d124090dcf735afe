package dev.warmq.client.schedule;

/** Learns how long after its writer's reply an entry becomes readable. */
final class CommitLag {
  private static final long NEVER = Long.MAX_VALUE;
  private static final double MARGIN = 1.15;
  private static final int FIRST_RETEST = 256;

  private final long longest;
  private long wait;
  private long waitBeforeRetest;
  private long provenAge = NEVER;
  private long hits;
  private long retestAt = FIRST_RETEST;

  CommitLag(long longest) {
    this.longest = longest;
  }

  /** How long to hold an entry's first readers. */
  long waitNanos() {
    return wait;
  }

  boolean isKnown() {
    return provenAge != NEVER;
  }

  boolean isProven(long age) {
    return age >= provenAge;
  }

  void hit(long age) {
    if (age < provenAge) {
      provenAge = age;
      wait = wait == 0 ? 0 : safeWait();
    }
    // A chance miss looks like a lag too, so now and then try without most of the wait.
    if (++hits == retestAt) {
      retestAt *= 4;
      waitBeforeRetest = wait;
      wait /= 4;
    }
  }

  void missed(long age, long latency) {
    long longer = age + Math.max(age, latency) / 2;
    wait = Math.min(safeWait(), Math.max(Math.max(wait, waitBeforeRetest), longer));
  }

  private long safeWait() {
    return Math.min(longest, (long) (provenAge * MARGIN));
  }
}
