package dev.warmq.jobs.bench;

import static org.apache.spark.sql.functions.sum;

import dev.warmq.client.dialect.Call;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Requests;
import dev.warmq.client.send.HttpWire;
import dev.warmq.client.send.Wire;
import dev.warmq.client.simulator.Baselines;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.demo.Demo;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A real llama-server with four slots, started afresh for each way of sending. */
record LlamaServer(Bench bench, String model) {
  private static final int SLOTS = 4;
  private static final long SECOND = 1_000_000_000L;

  /** {@code tasks} has the columns id, document and question; null makes some up. */
  void report(String tasks) throws Exception {
    Path table = tasks == null ? bench.table(24, 8, 3000) : Path.of(tasks).toAbsolutePath();
    Bench.header("way of sending", "tokens cached", "time of the calls");
    for (String way : List.of("shuffled", "sorted", "lanes", "warmq")) {
      int port = freePort();
      Process server = start(port);
      try {
        awaitHealth(port);
        String url = "http://127.0.0.1:" + port + "/v1";
        String cache = "ttl: 1h, min_tokens: 0, calls_per_prefix: 1";
        Path jobFile =
            bench.job(
                table, Bench.provider(false, List.of(url), SLOTS, cache), "max_failed_share: 1");
        if (way.equals("warmq")) {
          scheduled(jobFile);
        } else {
          pooled(way, JobFile.read(jobFile));
        }
      } finally {
        server.destroy();
        server.waitFor();
      }
    }
  }

  private void scheduled(Path jobFile) throws Exception {
    bench.warmq("run", jobFile, 0, "");
    Dataset<Row> calls =
        TestSpark.session().read().parquet(jobFile.resolveSibling("out/calls").toString());
    Row tokens = calls.agg(sum("cached_tokens"), sum("input_tokens")).first();
    long millis =
        calls
            .selectExpr("max(unix_millis(started_at) + latency_ms) - min(unix_millis(started_at))")
            .first()
            .getLong(0);
    row("warmq", tokens.getLong(0), tokens.getLong(1), millis / 1e3);
  }

  private static void pooled(String way, Job job) throws InterruptedException {
    List<Request> arrived = Demo.requests(job, Tasks.open(TestSpark.session(), job));
    List<Queue<Request>> queueOfSlot =
        way.equals("lanes")
            ? Baselines.partitions(arrived, SLOTS)
            : Collections.nCopies(
                SLOTS, new ArrayDeque<>(way.equals("sorted") ? Requests.sorted(arrived) : arrived));
    Queue<Integer> free = new ArrayDeque<>(IntStream.range(0, SLOTS).boxed().toList());
    long cached = 0;
    long input = 0;
    try (HttpWire wire = new HttpWire(job.provider(), ApiKey.NONE)) {
      for (int ended = 0; ended < arrived.size(); ) {
        for (Integer slot = free.poll(); slot != null; slot = free.poll()) {
          Request next = queueOfSlot.get(slot).poll();
          if (next != null) {
            int cap = job.prompt().maxOutputTokens();
            wire.send(slot.toString(), 0, new Call(next, cap, List.of(), null));
          }
        }

        for (Wire.Arrival arrival : wire.await(wire.now() + SECOND)) {
          Usage usage = arrival.reply().usage();
          cached += usage.cached();
          input += usage.input();
          ended++;
          free.add(Integer.valueOf(arrival.attemptId()));
        }
      }
      row(way, cached, input, (double) wire.now() / SECOND);
    }
  }

  private static void row(String way, long cached, long input, double seconds) {
    Bench.row("%s | %.1f%% | %.1f s", way, 100.0 * cached / input, seconds);
  }

  private Process start(int port) throws IOException {
    String options =
        "--host 127.0.0.1 --port %d --parallel %d --cache-ram 0 -c 32768".formatted(port, SLOTS);
    ProcessBuilder builder = new ProcessBuilder("llama-server", "-m", model);
    builder.command().addAll(List.of(options.split(" ")));
    return builder
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  private static void awaitHealth(int port) throws InterruptedException {
    IOException last = null;
    for (int attempt = 0; attempt < 600; attempt++) {
      try {
        URI health = URI.create("http://127.0.0.1:" + port + "/health");
        if (((HttpURLConnection) health.toURL().openConnection()).getResponseCode() == 200) {
          return;
        }
      } catch (IOException notYet) {
        last = notYet;
      }
      Thread.sleep(200);
    }
    throw new IllegalStateException("llama-server did not start", last);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
