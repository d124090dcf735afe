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

  private Bills() {}

  static void report(Bench bench) throws Exception {
    Bench.header("workload", "as arrived", "sorted", "one group at a time", "warmq");
    Path contracts = bench.table(400, 20, 24_000);
    Path pairs = bench.table(1000, 6, 24_000);
    String roomy = "ttl: 5m, min_tokens: 1024";
    String brief = "ttl: 1s, min_tokens: 1024";
    race(bench, "queue shorter than the lifetime", contracts, true, roomy, "", traits());
    race(bench, "queue of 30 lifetimes", bench.table(1000, 10, 24_000), true, brief, "", traits());
    race(
        bench,
        "the same, automatic cache",
        bench.table(1000, 10, 24_000),
        false,
        brief,
        "",
        traits());
    race(bench, "one shared prefix", bench.table(1, 8000, 24_000), true, roomy, "", traits());
    race(bench, "nothing shared", bench.table(6000, 1, 24_000), true, roomy, "", traits());
    race(
        bench,
        "unstated capacity of 12 documents",
        pairs,
        false,
        roomy,
        ", capacity_tokens: 72000",
        traits());
    race(
        bench,
        "unstated commit lag of 3 latencies",
        pairs,
        true,
        brief.replace("1s", "2s"),
        "",
        traits().commitLag(LATENCY.multipliedBy(3)));
  }

  private static Traits traits() {
    return Traits.typical().latency(LATENCY, 1e6, Double.POSITIVE_INFINITY).answerTokens(16);
  }

  private static void race(
      Bench bench,
      String name,
      Path table,
      boolean explicit,
      String cache,
      String unstated,
      Traits traits)
      throws Exception {
    try (Served served = new Served(explicit, 32, cache + unstated, traits)) {
      served.simulator.answerWith(prompt -> "{\"answer\":\"" + "x".repeat(51) + "\"}");
      Path jobFile = bench.job(table, served.file(cache), "");
      bench.warmq("run", jobFile, 0, "");
      Job job = JobFile.read(jobFile);
      Baselines others =
          new Baselines(
              served.truth, traits, Demo.requests(job, Tasks.open(TestSpark.session(), job)));
      Baselines.Result limit = others.limit();
      Baselines.Result ours =
          new Baselines.Result(
              served.simulator.books().bill(),
              served.simulator.books().cachedShare(),
              LATENCY.plusNanos((long) (served.secondsOfCalls() * 1e9)));
      Bench.row(
          "%s | %s | %s | %s | **%s**",
          name,
          over(others.asArrived(), limit),
          over(others.sorted(), limit),
          over(others.oneGroupAtATime(), limit),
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
