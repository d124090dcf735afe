package dev.warmq.jobs.bench;

import dev.warmq.client.simulator.Baselines;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.demo.Demo;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** The command's bill and time over HTTP, beside simpler ways of sending in virtual time. */
final class Bills {
  private static final Duration LATENCY = Duration.ofMillis(100);

  private static final int SLOTS = 32;

  private Bills() {}

  static void report(Bench bench) throws Exception {
    Bench.header("workload", "as arrived", "sorted", "one group at a time", "lanes", "warmq");
    Path contracts = bench.table(400, 20, 24_000);
    Path queue = bench.table(1000, 10, 24_000);
    Path pairs = bench.table(1000, 6, 24_000);
    Path nested = bench.nested(bench.table(2000, 3, 6000), 100, 48_000);
    String roomy = "ttl: 5m, min_tokens: 1024";
    String brief = "ttl: 1s, min_tokens: 1024";
    race(bench, "queue shorter than the lifetime", contracts, explicit(roomy), roomy);
    race(bench, "queue of 30 lifetimes", queue, explicit(brief), brief);
    race(bench, "the same, automatic cache", queue, automatic(1, brief), brief);
    race(bench, "one shared prefix", bench.table(1, 8000, 24_000), explicit(roomy), roomy);
    race(bench, "nothing shared", bench.table(6000, 1, 24_000), explicit(roomy), roomy);
    race(bench, "skew", bench.skewed(pairs, 2000, 24_000), explicit(brief), brief);
    race(bench, "nested prefixes", nested, explicit(brief), brief);
    race(bench, "nested prefixes on 4 replicas", nested, automatic(4, roomy), roomy);
    Served small = automatic(1, roomy + ", capacity_tokens: 72000");
    race(bench, "unstated capacity of 12 documents", pairs, small, roomy);
    String longer = "ttl: 2s, min_tokens: 1024";
    Served late = new Served(true, SLOTS, longer, traits().commitLag(LATENCY.multipliedBy(3)));
    race(bench, "unstated commit lag of 3 latencies", pairs, late, longer);
  }

  private static Served explicit(String cache) {
    return new Served(true, SLOTS, cache, traits());
  }

  private static Served automatic(int replicas, String cache) {
    return new Served(false, replicas, SLOTS, cache, traits());
  }

  private static Traits traits() {
    return Traits.typical().latency(LATENCY, 1e6, Double.POSITIVE_INFINITY).answerTokens(16);
  }

  /** {@code cache} is what warmq is told. */
  private static void race(Bench bench, String name, Path table, Served served, String cache)
      throws Exception {
    try (served) {

      served.simulator.answerWith(prompt -> "{\"answer\":\"" + "x".repeat(51) + "\"}");
      Path jobFile = bench.job(table, served.file(cache), "");
      bench.warmq("run", jobFile, 0, "");
      Job job = JobFile.read(jobFile);
      Baselines others =
          new Baselines(
              served.truth,
              served.traits,
              Demo.requests(job, Tasks.open(TestSpark.session(), job)));
      Baselines.Result limit = others.limit();
      Baselines.Result ours =
          new Baselines.Result(
              served.simulator.books().bill(),
              served.simulator.books().cachedShare(),
              LATENCY.plusNanos((long) (served.secondsOfCalls() * 1e9)));
      Bench.row(
          "%s | %s | %s | %s | %s | **%s**",
          name,
          over(others.asArrived(), limit),
          over(others.sorted(), limit),
          over(others.oneGroupAtATime(), limit),
          over(others.lanes(), limit),
          over(ours, limit));
    }
  }

  private static String over(Baselines.Result way, Baselines.Result limit) {
    return String.format(
        Locale.ROOT,
        "%.2f / %.2f",
        way.bill().doubleValue() / limit.bill().doubleValue(),
        (double) way.duration().toNanos() / limit.duration().toNanos());
  }
}
