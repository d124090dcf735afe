package dev.warmq.client.send;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.CallLog;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Origin;
import dev.warmq.client.dialect.Call;
import dev.warmq.client.dialect.Reply;
import dev.warmq.client.limit.Budget;
import dev.warmq.client.limit.Ledger;
import dev.warmq.client.limit.StopThresholds;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.simulator.Baselines;
import dev.warmq.client.simulator.ProviderModel;
import dev.warmq.client.simulator.Traits;
import dev.warmq.client.simulator.Verdict;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The real dispatcher, scheduler and ledger against a provider model, in virtual time. */
final class VirtualRun implements Wire {
  /** A provider file in the making. {@code limits} and {@code cache} are YAML flow entries. */
  record Terms(boolean explicit, int replicas, String limits, String cache) {
    static Terms explicit(String limits) {
      return new Terms(true, 1, limits, "ttl: 5m, min_tokens: 1024");
    }

    static Terms automatic(String limits) {
      return new Terms(false, 1, limits, "ttl: 5m, min_tokens: 1024");
    }

    Terms cache(String entries) {
      return new Terms(explicit, replicas, limits, entries);
    }

    Terms replicas(int count) {
      return new Terms(explicit, count, limits, cache);
    }

    Provider provider() {
      String urls =
          IntStream.range(0, replicas)
              .mapToObj(i -> "'http://127.0.0.1:" + (9000 + i) + "'")
              .collect(Collectors.joining(", "));
      return ProviderFile.parse(
          """
          api: %s
          base_url: [%s]
          model: m
          limits: {count_cached_tokens: false, %s}
          cache: {mode: %s, %s}
          prices: {input: 3, cache_read: 0.3, output: 15%s}
          """
              .formatted(
                  explicit ? "anthropic" : "openai-chat",
                  urls,
                  limits,
                  explicit ? "explicit" : "automatic",
                  cache,
                  explicit ? ", cache_write: 3.75, cache_write_long: 6" : ""));
    }
  }

  /** A call as the provider saw it. */
  record Sent(long at, int replica, Call call) {}

  private record Due(long at, Arrival arrival) {}

  private record Travelling(long at, int number, String attemptId, Sent sent) {}

  private static final long MOST_WAITS = 20_000_000;

  final List<Attempt> attempts = new ArrayList<>();
  final List<Sent> sent = new ArrayList<>();
  final Provider provider;

  /** What the provider really does, which by default is what its file says. */
  Function<Long, Provider> truth;

  Function<Sent, Cause> fault = call -> null;
  ToLongFunction<Sent> extraNanos = call -> 0;
  CallLog log = entries -> {};
  Budget budget = new Budget(null, BigDecimal.ZERO);
  StopThresholds thresholds = StopThresholds.usual(false);
  boolean prefillsInTurn;

  /** The share of calls that land on a machine of their own. */
  double strays;

  /** Calls take up to this long to reach the provider, and so overtake each other. */
  long overtakingNanos;

  Ledger ledger;
  BigDecimal bill = BigDecimal.ZERO;
  int peakInFlight;
  int peakInGroup;
  int throttled;

  private final Traits traits;
  private final List<Request> requests;
  private final Map<List<Object>, ProviderModel> models = new HashMap<>();
  private final Map<Integer, Long> busyUntil = new HashMap<>();
  private final PriorityQueue<Due> due = new PriorityQueue<>(Comparator.comparingLong(Due::at));
  private final Map<String, Hash> groups = new HashMap<>();
  private final Map<Hash, Integer> inGroup = new HashMap<>();
  private final Random random = new Random(1);
  private final PriorityQueue<Travelling> travelling =
      new PriorityQueue<>(
          Comparator.comparingLong(Travelling::at).thenComparingInt(Travelling::number));
  private long now;
  private long waits;

  VirtualRun(Terms terms, Traits traits, List<Request> requests) {
    this.provider = terms.provider();
    this.truth = time -> provider;
    this.traits = traits;
    this.requests = requests;
  }

  VirtualRun butReally(Terms terms) {
    Provider real = terms.provider();
    truth = time -> real;
    return this;
  }

  VirtualRun run() {
    ledger = new Ledger(provider.limits(), budget, thresholds, this::now, attempts::add);
    ledger.join(1, 0);
    Origin origin = new Origin("run", "provider", "m", "1", 64);
    Clerk clerk = new Clerk(provider, ApiKey.NONE, origin, new Random(1));
    Dispatcher.Seat seat = new Dispatcher.Seat(origin, "0", 1, Set.of());
    try {
      new Dispatcher(provider, seat, clerk, ledger.permits(1), this, log, requests.iterator())
          .run(() -> waits > MOST_WAITS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  Baselines.Result limit() {
    return new Baselines(truth.apply(0L), traits, requests).limit();
  }

  double billRatio() {
    return bill.doubleValue() / limit().bill().doubleValue();
  }

  double timeRatio() {
    return (double) now / limit().duration().toNanos();
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public void send(String attemptId, int replica, Call call) {
    Sent seen = new Sent(now, replica, call);
    sent.add(seen);
    Hash group = call.request().group();
    if (group != null) {
      groups.put(attemptId, group);
      peakInGroup = Math.max(peakInGroup, inGroup.merge(group, 1, Integer::sum));
    }
    long delay = overtakingNanos == 0 ? 0 : random.nextLong(overtakingNanos);
    travelling.add(new Travelling(now + delay, sent.size(), attemptId, seen));
    peakInFlight = Math.max(peakInFlight, due.size() + travelling.size());
  }

  private void serve(String attemptId, Sent seen) {
    Call call = seen.call();
    int replica = seen.replica();
    Cause cause = fault.apply(seen);
    if (cause != null) {
      arrive(now + 5_000_000, attemptId, Reply.failed(cause, "injected"), null);
      return;
    }
    Provider real = truth.apply(now);
    long start = prefillsInTurn ? Math.max(now, busyUntil.getOrDefault(replica, 0L)) : now;
    int machine = random.nextDouble() < strays ? -1 - random.nextInt(1 << 30) : replica;
    Verdict verdict =
        models
            .computeIfAbsent(
                List.of(real, prefillsInTurn ? replica : 0),
                unused -> new ProviderModel(real.cache(), real.limits(), traits))
            .call(call.request().segments(), call.marks(), call.routingKey(), machine, start);
    if (verdict instanceof Verdict.Served served) {
      busyUntil.put(replica, served.firstTokenAt());
      bill = bill.add(real.prices().cost(served.billed()));
      Reply reply =
          new Reply(null, "a", false, "", served.usage(), null, null, Reply.Quota.UNSTATED);
      arrive(served.finishedAt() + extraNanos.applyAsLong(seen), attemptId, reply, 200);
    } else {
      throttled++;
      Duration wait = ((Verdict.Throttled) verdict).retryAfter();
      Duration seconds = Duration.ofSeconds(wait.toSeconds() + 1);
      Reply reply =
          new Reply(Cause.THROTTLED, null, false, "", null, null, seconds, Reply.Quota.UNSTATED);
      arrive(now + 5_000_000, attemptId, reply, 429);
    }
  }

  @Override
  public List<Arrival> await(long until) {
    waits++;
    while (!travelling.isEmpty() && travelling.element().at() <= Math.max(now, wake(until))) {
      Travelling call = travelling.remove();
      now = Math.max(now, call.at());
      serve(call.attemptId(), call.sent());
    }
    now = Math.max(now, wake(until));
    List<Arrival> arrivals = new ArrayList<>();
    while (!due.isEmpty() && due.element().at() <= now) {
      Arrival arrival = due.remove().arrival();
      inGroup.computeIfPresent(groups.remove(arrival.attemptId()), (group, calls) -> calls - 1);
      arrivals.add(arrival);
    }
    return arrivals;
  }

  private long wake(long until) {
    return due.isEmpty() ? until : Math.min(until, due.element().at());
  }

  private void arrive(long at, String attemptId, Reply reply, Integer status) {
    due.add(new Due(at, new Arrival(attemptId, reply, status, (at - now) / 1_000_000)));
  }
}
