package dev.warmq.jobs.plan;

import java.io.Serializable;
import java.util.List;

/**
 * The prefix tree of a set of requests. A <em>fork</em> is a prefix after which requests part ways,
 * and a request's <em>group</em> is the last fork on its path.
 *
 * @param bytes the length of all prompts together
 * @param groups the forks that are some request's group
 * @param largestGroup the most requests that have one group
 * @param singles the requests that share no prefix with another
 * @param depth the most forks on one path
 * @param forks by rising length, in buckets under 0.4% wide
 * @param sharedText by rising number of calls and then length, in buckets up to 25% wide
 */
public record TreeStats(
    long requests,
    long bytes,
    long groups,
    long largestGroup,
    long singles,
    int depth,
    List<Forks> forks,
    List<SharedText> sharedText)
    implements Serializable {

  static final TreeStats EMPTY = new TreeStats(0, 0, 0, 0, 0, 0, List.of(), List.of());

  /**
   * Forks of about one length, and what caching them adds to caching all longer ones.
   *
   * @param prefixBytes their lengths, summed
   * @param readBytes each one's length, for every branch after its first
   * @param writtenBytes each one's length, less that length for every fork directly below it, whose
   *     write it shortens; so this may be negative
   */
  public record Forks(long count, long prefixBytes, long readBytes, long writtenBytes)
      implements Serializable {

    public double meanPrefixBytes() {
      return (double) prefixBytes / count;
    }

    /** The calls for which one of these is the longest prefix that an earlier call has sent. */
    public double readers() {
      return readBytes / meanPrefixBytes();
    }

    Forks plus(Forks other) {
      return new Forks(
          count + other.count,
          prefixBytes + other.prefixBytes,
          readBytes + other.readBytes,
          writtenBytes + other.writtenBytes);
    }
  }

  /**
   * Forks of about one length that about as many calls pass through, from which follows how often
   * each would be used if calls went in the input's order.
   *
   * @param calls the calls through each fork, summed
   * @param prefixBytes their lengths, summed
   * @param ownBytes the text between each fork and the one before it, summed
   * @param sentBytes that text once for each call
   */
  public record SharedText(long forks, long calls, long prefixBytes, long ownBytes, long sentBytes)
      implements Serializable {

    SharedText plus(SharedText other) {
      return new SharedText(
          forks + other.forks,
          calls + other.calls,
          prefixBytes + other.prefixBytes,
          ownBytes + other.ownBytes,
          sentBytes + other.sentBytes);
    }
  }

  /** How all prompt bytes would be billed. */
  public record CacheUse(long readBytes, long writtenBytes, long plainBytes) {}

  /** What a cache does that forgets nothing, and writes only what a later call reads. */
  public CacheUse perfectCache(double bytesPerToken, int minTokens) {
    long read = 0;
    long written = 0;
    for (Forks bucket : forks) {
      if (bucket.meanPrefixBytes() >= minTokens * bytesPerToken) {
        read += bucket.readBytes();
        written += bucket.writtenBytes();
      }
    }
    return new CacheUse(read, written, bytes - read - written);
  }

  /** The cached share that a perfect cache reaches. */
  public double ceiling(double bytesPerToken, int minTokens) {
    return bytes == 0 ? 0 : (double) perfectCache(bytesPerToken, minTokens).readBytes() / bytes;
  }
}
