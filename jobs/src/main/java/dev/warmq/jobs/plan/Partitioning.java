package dev.warmq.jobs.plan;

/**
 * Sizes shuffles by their data, so that a small job runs few tasks and a large one never spills.
 */
record Partitioning(int cores, long bytesPerPartition) {
  static final long DEFAULT_BYTES_PER_PARTITION = 32L << 20;

  /** Bounds what the driver holds: a summary and some sampled keys for each partition. */
  private static final int MOST = 4096;

  /** An idle core is worth a task with this fraction of a full partition. */
  private static final int SMALLEST_FRACTION = 32;

  int partitionsFor(long bytes) {
    long full = bytes / bytesPerPartition + 1;
    long worthATask = bytes * SMALLEST_FRACTION / bytesPerPartition;
    return (int) Math.min(MOST, Math.max(full, Math.min(cores, worthATask)));
  }
}
