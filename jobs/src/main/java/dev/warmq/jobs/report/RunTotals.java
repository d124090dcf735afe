package dev.warmq.jobs.report;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Miss;
import dev.warmq.client.call.Outcome;
import dev.warmq.client.provider.Usage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.spark.api.java.JavaRDD;

/** Totals over attempts, of bounded size. Each attempt is added once. Not thread-safe. */
public final class RunTotals implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Up to this many partitions, the driver merges them itself, which saves a stage. */
  private static final int FEW_PARTITIONS = 32;

  private final long[] outcomes = new long[Outcome.values().length];
  private final TreeMap<String, Long> misses = new TreeMap<>();
  private final Distribution hitLatency = new Distribution();
  private final Distribution missLatency = new Distribution();
  private final Distribution outputLengths = new Distribution();
  private final Timeline timeline = new Timeline();
  private final CostliestPrefixes prefixes = new CostliestPrefixes();
  private Spend spend = Spend.NONE;
  private long written;
  private long writtenLong;
  private long output;
  private long reasoning;
  private long promptBytes;
  private long tailTokens;
  private boolean cacheReported;
  private long unknownCalls;
  private BigDecimal unknownWorstCase = BigDecimal.ZERO;

  /** Adds up the attempts in one Spark job. */
  public static RunTotals of(JavaRDD<Attempt> attempts) {
    int partitions = attempts.getNumPartitions();
    if (partitions == 0) {
      return new RunTotals();
    }
    return read(
        attempts
            .mapPartitions(
                partition -> {
                  RunTotals totals = new RunTotals();
                  partition.forEachRemaining(totals::add);
                  return List.of(totals.bytes()).iterator();
                })
            .treeReduce(
                (one, other) -> read(one).merge(read(other)).bytes(),
                partitions <= FEW_PARTITIONS ? 1 : 2));
  }

  /** Whether a call read its group's prefix from the cache. */
  static boolean isHit(Attempt.Ending ending) {
    Usage usage = ending.usage();
    return usage != null && usage.cached() > 0 && ending.miss() == null;
  }

  public void add(Attempt attempt) {
    outcomes[attempt.outcome().ordinal()]++;
    Attempt.Ending ending = attempt.ending();
    Usage usage = attempt.usage();
    BigDecimal cost = attempt.cost();
    if (ending != null && usage != null && cost != null) {
      Spend call = Spend.of(usage, cost, Objects.requireNonNullElse(ending.uncachedCost(), cost));
      spend = spend.plus(call);
      timeline.add(attempt.startedAt(), call);
      if (attempt.prefix() != null) {
        prefixes.add(attempt.prefix(), call);
      }
      promptBytes += attempt.promptBytes();
      addTokens(usage);
      addCacheUse(attempt, ending, usage);
    } else if (attempt.outcome() == Outcome.UNKNOWN || attempt.charged().signum() > 0) {
      unknownCalls++;
      unknownWorstCase = unknownWorstCase.add(attempt.charged());
    }
  }

  /** Adds the other's attempts to these, and returns these. */
  public RunTotals merge(RunTotals other) {
    Arrays.setAll(outcomes, i -> outcomes[i] + other.outcomes[i]);
    other.misses.forEach((cause, calls) -> misses.merge(cause, calls, Long::sum));
    hitLatency.merge(other.hitLatency);
    missLatency.merge(other.missLatency);
    outputLengths.merge(other.outputLengths);
    timeline.merge(other.timeline);
    prefixes.merge(other.prefixes);
    spend = spend.plus(other.spend);
    written += other.written;
    writtenLong += other.writtenLong;
    output += other.output;
    reasoning += other.reasoning;
    promptBytes += other.promptBytes;
    tailTokens += other.tailTokens;
    cacheReported |= other.cacheReported;
    unknownCalls += other.unknownCalls;
    unknownWorstCase = unknownWorstCase.add(other.unknownWorstCase);
    return this;
  }

  public long calls() {
    return Arrays.stream(outcomes).sum();
  }

  public long calls(Outcome outcome) {
    return outcomes[outcome.ordinal()];
  }

  public BigDecimal cost() {
    return spend.cost();
  }

  public BigDecimal uncachedCost() {
    return spend.uncachedCost();
  }

  public double cachedShare() {
    return spend.cachedShare();
  }

  public Summary.Tokens tokens() {
    return new Summary.Tokens(
        spend.input(), spend.cached(), written, writtenLong, output, reasoning);
  }

  public Summary.Unknown unknown() {
    return new Summary.Unknown(unknownCalls, unknownWorstCase);
  }

  public Summary.Cache cache() {
    long hits = hitLatency.count();
    return new Summary.Cache(
        cacheReported, hits, new TreeMap<>(misses), Figures.ratio(tailTokens, hits));
  }

  public Summary.Calibration calibration() {
    return new Summary.Calibration(
        spend.calls(),
        promptBytes,
        Figures.ratio(promptBytes, spend.input()),
        Figures.ratio(output, spend.calls()),
        outputLengths.percentile(95),
        outputLengths.percentile(100));
  }

  public Summary.Latency hitLatency() {
    return hitLatency.asLatency();
  }

  public Summary.Latency missLatency() {
    return missLatency.asLatency();
  }

  /** Of hits and misses together. */
  public Summary.Latency latency() {
    Distribution all = new Distribution();
    all.merge(hitLatency);
    all.merge(missLatency);
    return all.asLatency();
  }

  Map<String, Long> outcomes() {
    Map<String, Long> byKey = new LinkedHashMap<>();
    for (Outcome outcome : Outcome.values()) {
      byKey.put(Figures.key(outcome), calls(outcome));
    }
    return byKey;
  }

  List<Summary.Interval> timeline() {
    return timeline.intervals();
  }

  List<Summary.Prefix> costliestPrefixes() {
    return prefixes.top();
  }

  private void addTokens(Usage usage) {
    written += usage.written();
    writtenLong += usage.writtenLong();
    output += usage.output();
    reasoning += usage.reasoning();
    outputLengths.add(usage.output());
    cacheReported |= usage.cacheReported();
  }

  private void addCacheUse(Attempt attempt, Attempt.Ending ending, Usage usage) {
    if (isHit(ending)) {
      hitLatency.add(ending.latencyMs());
      tailTokens += usage.input() - usage.cached() - usage.written();
      return;
    }
    missLatency.add(ending.latencyMs());
    Miss miss = ending.miss();
    String unexplained = attempt.prefix() == null ? "nothing_shared" : "not_reported";
    misses.merge(miss == null ? unexplained : Figures.key(miss), 1L, Long::sum);
  }

  // Totals travel as bytes, since Kryo refuses the records in them.
  private byte[] bytes() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(this);
    }
    return bytes.toByteArray();
  }

  private static RunTotals read(byte[] bytes) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return (RunTotals) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Cannot read a partition's totals", e);
    }
  }
}
