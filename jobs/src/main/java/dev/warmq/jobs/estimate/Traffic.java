package dev.warmq.jobs.estimate;

/**
 * Calls, and what becomes of their prompts in a cache.
 *
 * @param bytes of all prompts, the read and written ones included
 * @param writtenBytes for the first time
 * @param missedBytes that a perfect cache would have read, and that are written again
 * @param readers the calls that read anything
 */
public record Traffic(
    double calls,
    double bytes,
    double readBytes,
    double writtenBytes,
    double missedBytes,
    double readers) {

  /** In a cache that never misses. */
  public Traffic(
      double calls, double bytes, double readBytes, double writtenBytes, double readers) {
    this(calls, bytes, readBytes, writtenBytes, 0, readers);
  }

  public double cachedShare() {
    return bytes == 0 ? 0 : readBytes / bytes;
  }

  Traffic uncached() {
    return new Traffic(calls, bytes, 0, 0, 0);
  }

  /** The same calls with another amount read. */
  Traffic reading(double wanted) {
    double read = Math.max(0, Math.min(bytes, wanted));
    double written = Math.min(bytes - read, writtenBytes);
    double missed = Math.max(0, missedBytes + readBytes - read);
    return new Traffic(calls, bytes, read, written, missed, readers);
  }
}
