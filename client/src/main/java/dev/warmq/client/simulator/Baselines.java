package dev.warmq.client.simulator;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Requests;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Replays requests in virtual time in the ways that one would send them without a scheduler. Each
 * way is tried with every fixed choice of breakpoints, and is judged by its cheapest.
 */
public final class Baselines {
  /** The bill in USD, the share of input tokens read from the cache, and the time it all takes. */
  public record Result(BigDecimal bill, double cachedShare, Duration duration) {}

  private final CacheTerms terms;
  private final Limits limits;
  private final Prices prices;
  private final int replicas;
  private final Traits traits;
  private final List<Request> arrived;
  private final List<Request> sorted;
  private final List<FixedMarks> choices;

  /** The requests are in their order of arrival. */
  public Baselines(Provider provider, Traits traits, List<Request> requests) {
    this(
        provider.cache(),
        provider.limits(),
        provider.prices(),
        provider.replicas().size(),
        traits,
        requests);
  }

  public Baselines(
      CacheTerms terms,
      Limits limits,
      Prices prices,
      int replicas,
      Traits traits,
      List<Request> requests) {
    this.terms = terms;
    this.limits = limits;
    this.prices = prices;
    this.replicas = replicas;
    this.traits = traits;
    arrived = List.copyOf(requests);
    sorted = byPath(requests);
    long minBytes = (long) ((terms.minTokens() - 1) * traits.bytesPerToken);
    choices =
        terms.mode() == CacheTerms.Mode.EXPLICIT
            ? FixedMarks.choices(arrived, minBytes, terms.longTtl() != null)
            : List.of(FixedMarks.NONE);
  }

  /** In the order of arrival, with every slot in use. */
  public Result asArrived() {
    return cheapest(replay -> replay.pooled(arrived, false));
  }

  /** Sorted by prefix, with every slot in use. */
  public Result sorted() {
    return cheapest(replay -> replay.pooled(sorted, false));
  }

  /** A group's leader alone, then its followers together, and only then the next group. */
  public Result oneGroupAtATime() {
    return cheapest(replay -> replay.pooled(sorted, true));
  }

  /** As a tuned Spark job sends: each slot works through one of {@link #partitions} by itself. */
  public Result lanes() {
    return cheapest(replay -> replay.inLanes(partitions(sorted, limits.concurrency())));
  }

  /** Sorted partitions, with all of a group in the one that its hash picks. */
  public static List<Queue<Request>> partitions(List<Request> requests, int count) {
    List<Queue<Request>> partitions =
        Stream.<Queue<Request>>generate(ArrayDeque::new).limit(count).toList();
    for (Request request : byPath(requests)) {
      Hash key = Objects.requireNonNullElse(request.group(), request.hash());
      partitions.get(Math.floorMod(key.hashCode(), count)).add(request);
    }
    return partitions;
  }

  /**
   * What no order can beat: each shared prefix is written once and read ever after, while every
   * slot or the whole rate is in use.
   */
  public Result limit() {
    PromptCache perfect =
        new PromptCache(terms, traits, new PrefixStore(Long.MAX_VALUE, terms.leaders()));
    Quotas quotas = new Quotas(limits, traits.burst, 0);
    Bill bill = new Bill();
    long busy = 0;
    long longest = 0;
    long lastAdmitted = 0;
    for (int i = 0; i < sorted.size(); i++) {
      PromptCache.Visit visit = perfect.look(0, sorted.get(i).segments(), idealMarks(i), 0);
      visit.commit(0, 0);
      Usage usage = visit.usage(traits.answerTokens);
      bill.add(usage);
      long latency =
          traits.prefillNanos(usage.input() - usage.cached()) + traits.decodeNanos(usage.output());
      busy += latency;
      longest = Math.max(longest, latency);
      for (long wait = 1; wait > 0; lastAdmitted += wait) {
        wait = quotas.admit(usage, usage.output(), lastAdmitted);
      }
    }
    return result(bill, Math.max(Math.max(busy / limits.concurrency(), longest), lastAdmitted));
  }

  private static List<Request> byPath(List<Request> requests) {
    return requests.stream().sorted(Requests::comparePaths).toList();
  }

  /** In sorted order a request shares the most with its two neighbours. */
  private List<Mark> idealMarks(int index) {
    return IntStream.of(index - 1, index + 1)
        .filter(neighbour -> neighbour >= 0 && neighbour < sorted.size())
        .map(neighbour -> sorted.get(index).sharedDepth(sorted.get(neighbour)))
        .filter(depth -> depth > 0)
        .sorted()
        .distinct()
        .mapToObj(depth -> new Mark(depth - 1, false))
        .toList();
  }

  private Result cheapest(Function<Replay, Result> way) {
    List<Result> results = new ArrayList<>();
    for (FixedMarks marks : choices) {
      results.add(way.apply(new Replay(marks, false)));
      if (terms.routingKeys() || replicas > 1) {
        results.add(way.apply(new Replay(marks, true)));
      }
    }
    return results.stream()
        .min(Comparator.comparing(Result::bill).thenComparing(Result::duration))
        .orElseThrow();
  }

  private Result result(Bill bill, long nanos) {
    return new Result(bill.usd(prices), bill.cachedShare(), Duration.ofNanos(nanos));
  }

  /** One pass over the requests against a fresh provider. */
  private final class Replay {
    private final ProviderModel model = new ProviderModel(terms, limits, traits);
    private final PriorityQueue<Long> finishTimes = new PriorityQueue<>();
    private final Bill bill = new Bill();
    private final FixedMarks marks;
    private final boolean steered;
    private long now;

    /** A steered replay keeps each group to one replica and one routing key. */
    Replay(FixedMarks marks, boolean steered) {
      this.marks = marks;
      this.steered = steered;
    }

    Result pooled(List<Request> order, boolean groupByGroup) {
      int inGroup = 0;
      for (int i = 0; i < order.size(); i++) {
        Hash group = order.get(i).group();
        inGroup = i > 0 && Objects.equals(group, order.get(i - 1).group()) ? inGroup + 1 : 0;
        boolean alone = groupByGroup && group != null && inGroup <= terms.leaders();
        if (alone) {
          awaitInFlight(0);
          now += inGroup > 0 ? traits.commitLagNanos : 0;
        }
        awaitInFlight(limits.concurrency() - 1);
        finishTimes.add(send(order.get(i), i));
      }
      awaitInFlight(0);
      return result(bill, now);
    }

    Result inLanes(List<Queue<Request>> lanes) {
      long[] freeAt = new long[lanes.size()];
      Queue<Integer> free = new PriorityQueue<>(Comparator.comparingLong(lane -> freeAt[lane]));
      IntStream.range(0, lanes.size()).forEach(free::add);
      while (!free.isEmpty()) {
        int lane = free.remove();
        now = Math.max(now, freeAt[lane]);
        Request next = lanes.get(lane).poll();
        if (next != null) {
          freeAt[lane] = send(next, lane);
          free.add(lane);
        }
      }
      return result(bill, now);
    }

    private void awaitInFlight(int most) {
      while (finishTimes.size() > most) {
        now = Math.max(now, finishTimes.remove());
      }
    }

    /** Returns when the call ends. */
    private long send(Request request, int position) {
      Hash group = steered ? request.group() : null;
      int replica = Math.floorMod(group == null ? position : group.hashCode(), replicas);
      String key = group != null && terms.routingKeys() ? group.toString() : null;
      while (true) {
        Verdict verdict = model.call(request.segments(), marks.on(request), key, replica, now);
        if (verdict instanceof Verdict.Served served) {
          bill.add(served.billed());
          return served.finishedAt();
        }
        now += ((Verdict.Throttled) verdict).retryAfter().toNanos();
      }
    }
  }
}
