package dev.warmq.jobs.estimate;

/**
 * Calls, and what becomes of their prompts in a cache.
 *
 * @param bytes of all prompts, the read and written ones included
 * @param readers the calls that read anything
 */
public record Traffic(
    double calls, double bytes, double readBytes, double writtenBytes, double readers) {

  public double cachedShare() {
    return bytes == 0 ? 0 : readBytes / bytes;
  }

  Traffic uncached() {
    return new Traffic(calls, bytes, 0, 0, 0);
  }

  /** The same calls with another amount read. A call that misses writes its prefix again. */
  Traffic reading(double wanted) {
    double read = Math.max(0, Math.min(bytes, wanted));
    double written = Math.min(bytes - read, writtenBytes + Math.max(0, readBytes - read));
    return new Traffic(calls, bytes, read, written, readers);
  }
}
