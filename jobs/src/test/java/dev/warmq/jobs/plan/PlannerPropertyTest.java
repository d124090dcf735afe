package dev.warmq.jobs.plan;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.plan.TreeStats.CacheUse;
import dev.warmq.jobs.plan.TreeStats.SharedText;
import dev.warmq.jobs.render.Rendered;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares plans of random trees, cut into partitions at random, with all-pairs comparison. */
class PlannerPropertyTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void agreesWithANaivePlanner(int seed) {
    Random random = new Random(seed);
    Job job = Inputs.job(folder, (seed % 2 == 0 ? "system: Be brief., " : "") + Inputs.LAYERS);
    List<String[]> texts = randomRows(random);
    List<Rendered> rendered = Inputs.render(job, texts);
    Map<Hash, Request> distinct = new LinkedHashMap<>();
    for (Rendered row : rendered) {
      if (row instanceof Rendered.Prompt prompt) {
        distinct.putIfAbsent(prompt.hash(), new Request(prompt.hash(), null, prompt.segments()));
      }
    }
    List<Hash> settled = distinct.keySet().stream().filter(any -> random.nextInt(5) == 0).toList();
    List<Hash> journal = new ArrayList<>(settled);
    journal.addAll(settled);
    journal.addAll(List.of(new Hash(1, 1), new Hash(-1, 1), new Hash(-1, 1)));
    List<Request> expected =
        sortedWithGroups(
            distinct.values().stream().filter(one -> !settled.contains(one.hash())).toList());

    try (Plan plan =
        Inputs.planner(job, texts, 1 + random.nextInt(4))
            .settled(Inputs.spark().parallelize(journal, 2))
            .partitioning(new Partitioning(1, seed == 1 ? 1 << 20 : 3000 + random.nextInt(9000)))
            .plan()) {
      PlanStats stats = plan.stats();
      assertThat(stats.rows()).isEqualTo(texts.size());
      assertThat(stats.failedRows())
          .isEqualTo(rendered.stream().filter(Rendered.Failed.class::isInstance).count());
      assertThat(stats.distinct()).isEqualTo(distinct.size());
      assertThat(stats.settled()).isEqualTo(settled.size());
      assertThat(stats.staleSettled()).isEqualTo(2);
      assertThat(stats.toSend()).isEqualTo(expected.size());
      checkTaskSizes(stats.regions().get(Region.TASK), List.copyOf(distinct.values()));
      checkRows(plan.rows().collect(), rendered);
      checkShape(stats.tree(), expected);
      for (int minimum : new int[] {0, 20, 45, 80, 1000}) {
        assertThat(stats.tree().perfectCache(1, minimum)).isEqualTo(replay(expected, minimum));
      }
      checkQueue(plan, 1 + seed / 2, expected);

      Hash first = distinct.keySet().stream().filter(h -> !settled.contains(h)).findFirst().get();
      Request shown = expected.get(Inputs.hashes(expected).indexOf(first));
      assertThat(plan.preview()).contains(new Preview(shown, forkDepths(shown, expected)));
    }
  }

  /** Blank layers are left out, and tasks look like layers, so one path can extend another. */
  private static List<String[]> randomRows(Random random) {
    int[] choices = IntStream.range(0, 4).map(i -> 2 + random.nextInt(i == 0 ? 12 : 6)).toArray();
    List<String[]> rows = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      String[] row = new String[4];
      for (int column = 0; column < row.length; column++) {
        int choice = random.nextInt(1 + random.nextInt(choices[column]));
        row[column] = random.nextInt(60) == 0 ? null : ("é" + choice).repeat(choice % 7 * 3);
      }
      if (random.nextInt(20) == 0) {
        row[random.nextInt(4)] = "only " + i;
      }
      row[3] = "".equals(row[3]) ? "why?" : row[3];
      rows.add(row);
    }
    return rows;
  }

  private static List<Request> sortedWithGroups(List<Request> requests) {
    List<Request> sorted = new ArrayList<>();
    for (Request request : requests) {
      List<Integer> forks = forkDepths(request, requests);
      Hash group = forks.isEmpty() ? null : request.prefix(Collections.max(forks));
      sorted.add(new Request(request.hash(), group, request.segments()));
    }
    sorted.sort(
        Comparator.comparing(
            request ->
                request.segments().stream()
                    .map(segment -> segment.digest().toString())
                    .collect(Collectors.joining())));
    return sorted;
  }

  private static List<Integer> forkDepths(Request request, List<Request> all) {
    return all.stream()
        .filter(other -> !other.hash().equals(request.hash()))
        .map(request::sharedDepth)
        .filter(depth -> depth > 0)
        .distinct()
        .sorted()
        .toList();
  }

  /** Sends the requests to a cache that never forgets, with a breakpoint at each long fork. */
  private static CacheUse replay(List<Request> requests, int minimum) {
    Set<Hash> cache = new HashSet<>();
    long read = 0;
    long written = 0;
    long all = 0;
    for (Request request : requests) {
      long hit = 0;
      long marked = 0;
      for (int depth : forkDepths(request, requests)) {
        if (bytes(request, depth) >= minimum) {
          marked = bytes(request, depth);
          hit = cache.add(request.prefix(depth)) ? hit : marked;
        }
      }
      read += hit;
      written += marked - hit;
      all += request.size();
    }
    return new CacheUse(read, written, all - read - written);
  }

  private static void checkShape(TreeStats tree, List<Request> requests) {
    Map<Hash, Long> groups =
        requests.stream()
            .filter(request -> request.group() != null)
            .collect(groupingBy(Request::group, counting()));
    assertThat(tree.groups()).isEqualTo(groups.size());
    assertThat(tree.largestGroup()).isEqualTo(Collections.max(groups.values()));
    assertThat(tree.singles()).isEqualTo(requests.stream().filter(r -> r.group() == null).count());

    Map<Hash, Long> ownBytes = new HashMap<>();
    long calls = 0;
    long sentBytes = 0;
    int deepest = 0;
    for (Request request : requests) {
      List<Integer> forks = forkDepths(request, requests);
      long before = 0;
      for (int depth : forks) {
        ownBytes.put(request.prefix(depth), bytes(request, depth) - before);
        before = bytes(request, depth);
      }
      calls += forks.size();
      sentBytes += before;
      deepest = Math.max(deepest, forks.size());
    }
    assertThat(tree.depth()).isEqualTo(deepest);
    SharedText shared = tree.sharedText().stream().reduce(SharedText::plus).orElseThrow();
    assertThat(shared.forks()).isEqualTo(ownBytes.size());
    assertThat(shared.calls()).isEqualTo(calls);
    assertThat(shared.sentBytes()).isEqualTo(sentBytes);
    assertThat(shared.ownBytes()).isEqualTo(ownBytes.values().stream().mapToLong(n -> n).sum());
  }

  private static void checkQueue(Plan plan, int count, List<Request> expected) {
    Queue queue = plan.queue(count);
    List<List<Request>> partitions = Inputs.partitions(queue);
    assertThat(partitions).hasSize(count);
    assertThat(partitions.stream().flatMap(List::stream).toList()).isEqualTo(expected);

    Set<Hash> spanning = new HashSet<>();
    Request previous = null;
    for (List<Request> partition : partitions) {
      double share = (double) expected.size() / count;
      assertThat((double) partition.size()).isBetween(share * 0.96 - 1, share * 1.04 + 1);
      if (previous != null && previous.sharedDepth(partition.get(0)) > 0) {
        spanning.add(previous.prefix(previous.sharedDepth(partition.get(0))));
      }
      previous = null;
      for (Request request : partition) {
        for (int i = 0; i < request.segments().size(); i++) {
          Segment segment = request.segments().get(i);
          assertThat(Segment.of(segment.region(), segment.role(), segment.utf8()))
              .isEqualTo(segment);
          if (previous != null && i < previous.sharedDepth(request)) {
            assertThat(segment).isSameAs(previous.segments().get(i));
          }
        }
        previous = request;
      }
    }
    assertThat(queue.spanning()).isEqualTo(spanning);
  }

  private static void checkRows(List<PlannedRow> rows, List<Rendered> expected) {
    assertThat(rows).hasSameSizeAs(expected);
    for (int id = 0; id < rows.size(); id++) {
      PlannedRow row = rows.get(id);
      assertThat(RowBytes.read(row.carried(), 1).getLong(0)).isEqualTo(id);
      if (expected.get(id) instanceof Rendered.Prompt prompt) {
        assertThat(row.request()).isEqualTo(prompt.hash());
      } else {
        assertThat(new Rendered.Failed(row.error())).isEqualTo(expected.get(id));
      }
    }
  }

  private static void checkTaskSizes(SizeHistogram histogram, List<Request> requests) {
    long[] sizes =
        requests.stream()
            .mapToLong(request -> request.segments().get(request.segments().size() - 1).size())
            .sorted()
            .toArray();
    assertThat(histogram.quantile(0.5)).isEqualTo(sizes[(sizes.length - 1) / 2]);
    assertThat(histogram.max()).isEqualTo(sizes[sizes.length - 1]);
  }

  private static long bytes(Request request, int depth) {
    return request.segments().subList(0, depth).stream().mapToLong(Segment::size).sum();
  }
}
