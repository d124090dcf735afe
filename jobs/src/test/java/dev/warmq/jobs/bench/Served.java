package dev.warmq.jobs.bench;

import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** A simulated provider that notes when its first and last calls came. */
final class Served implements AutoCloseable {
  private static final String CACHE = "ttl: 5m, min_tokens: 1024";

  final Provider truth;
  final Traits traits;
  final SimulatedProvider simulator;

  private final boolean explicit;
  private final int concurrency;
  private final AtomicLong firstCallAt = new AtomicLong();
  private volatile long lastCallAt;

  Served(boolean explicit, int concurrency, String cache, Traits traits) {
    this(explicit, 1, concurrency, cache, traits);
  }

  Served(boolean explicit, int replicas, int concurrency, String cache, Traits traits) {
    this.explicit = explicit;
    this.traits = traits;
    this.concurrency = concurrency;
    List<String> unused =
        IntStream.rangeClosed(1, replicas).mapToObj(port -> "http://127.0.0.1:" + port).toList();
    truth = ProviderFile.parse(Bench.provider(explicit, unused, concurrency, cache));
    simulator =
        SimulatedProvider.start(truth, traits)
            .onCall(
                (prompt, number) -> {
                  lastCallAt = System.nanoTime();
                  firstCallAt.compareAndSet(0, lastCallAt);
                });
  }

  /** Answers at once, so that only the sender's own work counts. */
  static Served instantly() {
    return new Served(false, 64, CACHE, Traits.instant());
  }

  /** The provider file, which says this much of the cache. */
  String file(String cache) {
    return Bench.provider(explicit, simulator.provider().replicas(), concurrency, cache);
  }

  String file() {
    return file(CACHE);
  }

  double secondsToFirstCall(Bench.Timing command) {
    return (firstCallAt.get() - command.startedAt()) / 1e9;
  }

  double secondsOfCalls() {
    return (lastCallAt - firstCallAt.get()) / 1e9;
  }

  @Override
  public void close() {
    simulator.close();
  }
}
