package dev.warmq.jobs.bench;

import dev.warmq.client.simulator.Traits;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Large inputs in the default heap of 4 GB. */
final class Scale {
  private static final Pattern SHUFFLED = Pattern.compile("\"Shuffle Bytes Written\":(\\d+)");

  private Scale() {}

  static void report(Bench bench) throws Exception {
    Bench.header("input", "prompt text", "to the first call", "shuffled");
    plan(bench, "1,000,000 rows: 100,000 documents of 5 KB", 100_000, 10, 5000);
    plan(bench, "1,000,000 rows: 100,000 documents of 500 B", 100_000, 10, 500);
    plan(bench, "10,000,000 rows: 1,000,000 documents of 500 B", 1_000_000, 10, 500);
    plan(bench, "1,000,000 rows in one group", 1, 1_000_000, 5000);
    plan(bench, "1,000,000 groups of one, 500 B", 1_000_000, 1, 500);

    Bench.header("input", "calls", "most in flight", "wall");
    run(bench, "1,000 slots, replies after 1 s", bench.table(3000, 10, 5000), 1000);
    run(bench, "documents of 2 MB, 1,000 slots", bench.table(200, 5, 2_000_000), 1000);
  }

  /** Spent credit ends the run at its first call, by which time the whole queue is sorted. */
  private static void plan(Bench bench, String name, int documents, int questions, int bytes)
      throws Exception {
    Path events = Files.createTempDirectory(bench.scratch(), "events");
    try (Served served = Served.instantly()) {
      served.simulator.faults().credit(BigDecimal.ZERO);
      Path job = bench.job(bench.table(documents, questions, bytes), served.file(), "");
      String log =
          "-Dspark.eventLog.enabled=true -Dspark.eventLog.compress=false -Dspark.eventLog.dir=";
      Bench.Timing timing = bench.warmq("run", job, 4, log + events);
      Bench.row(
          "%s | %.1f GB | %.0f s | %.2f GB",
          name,
          (bytes + 120.0) * documents * questions / 1e9,
          served.secondsToFirstCall(timing),
          shuffledBytes(events) / 1e9);
    }
  }

  private static void run(Bench bench, String name, Path table, int slots) throws Exception {
    Traits slow =
        Traits.typical()
            .latency(Duration.ofSeconds(1), Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);
    try (Served served = new Served(true, slots, "ttl: 5m, min_tokens: 1024", slow)) {
      Bench.Timing timing = bench.warmq("run", bench.job(table, served.file(), ""), 0, "");
      Bench.row(
          "%s | %,d | %,d | %.0f s",
          name,
          served.simulator.books().billedCalls(),
          served.simulator.books().peakInFlight(),
          timing.seconds());
    }
  }

  private static long shuffledBytes(Path events) throws IOException {
    long bytes = 0;
    try (Stream<Path> files = Files.walk(events)) {
      for (Path file :
          files.filter(f -> f.getFileName().toString().startsWith("events_")).toList()) {
        bytes +=
            SHUFFLED
                .matcher(Files.readString(file))
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
      }
    }
    return bytes;
  }
}
