package dev.warmq.client.simulator;

import dev.warmq.client.provider.Usage;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/** A simulated provider's own record of what it served. It grows by eight bytes a billed call. */
public final class Books {
  private final Bill bill = new Bill();
  private final Map<Integer, Long> rejections = new TreeMap<>();
  private final Map<Integer, Long> billedByReplica = new HashMap<>();
  private long[] billedPrompts = new long[1024];
  private BigDecimal usd = BigDecimal.ZERO;
  private int billedCalls;
  private long calls;
  private int inFlight;
  private int peakInFlight;

  Books() {}

  /** All HTTP requests that have arrived, billed or not. */
  public synchronized long calls() {
    return calls;
  }

  public synchronized long billedCalls() {
    return billedCalls;
  }

  public synchronized long billedCallsAt(int replica) {
    return billedByReplica.getOrDefault(replica, 0L);
  }

  /** How many different prompts were billed. Any more billed calls than this bought one again. */
  public synchronized long distinctPrompts() {
    return Arrays.stream(billedPrompts, 0, billedCalls).sorted().distinct().count();
  }

  /** How often the prompt with this {@link Prompt#stamp} was billed. */
  public synchronized long timesBilled(String stamp) {
    long prompt = HexFormat.fromHexDigitsToLong(stamp);
    return Arrays.stream(billedPrompts, 0, billedCalls).filter(billed -> billed == prompt).count();
  }

  /** In USD. */
  public synchronized BigDecimal bill() {
    return usd;
  }

  /** The sum of all that was billed. */
  public synchronized Usage usage() {
    return bill.total();
  }

  public synchronized double cachedShare() {
    return bill.cachedShare();
  }

  public synchronized int inFlight() {
    return inFlight;
  }

  public synchronized int peakInFlight() {
    return peakInFlight;
  }

  /** The number of error replies, by HTTP status. */
  public synchronized Map<Integer, Long> rejections() {
    return new TreeMap<>(rejections);
  }

  synchronized void arrived() {
    calls++;
    peakInFlight = Math.max(peakInFlight, ++inFlight);
  }

  synchronized void left() {
    inFlight--;
  }

  synchronized void rejected(int status) {
    rejections.merge(status, 1L, Long::sum);
  }

  /** Adds what is no call's tokens to the bill. */
  synchronized void charged(BigDecimal more) {
    usd = usd.add(more);
  }

  /** Returns the call's number among the billed ones. */
  synchronized long billed(Prompt prompt, int replica, Usage usage, BigDecimal cost) {
    if (billedCalls == billedPrompts.length) {
      billedPrompts = Arrays.copyOf(billedPrompts, 2 * billedCalls);
    }
    billedPrompts[billedCalls++] = prompt.fingerprint();
    billedByReplica.merge(replica, 1L, Long::sum);
    bill.add(usage);
    usd = usd.add(cost);
    return billedCalls;
  }
}
