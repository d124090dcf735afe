package dev.warmq.jobs.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Calls for each CPU-second of a whole command, its start included. */
final class Speed {
  private static final int LITELLM_CALLS = 20_000;

  private Speed() {}

  static void report(Bench bench) throws Exception {
    Bench.header("command", "calls", "wall", "CPU", "calls a CPU-second");
    String python = System.getenv("LITELLM_PYTHON");
    if (python != null) {
      try (Served served = Served.instantly()) {
        List<String> command =
            List.of(
                python,
                Bench.ROOT.resolve("scripts/bench_litellm.py").toString(),
                bench.table(10_000, 10, 5000).toString(),
                served.simulator.baseUrl().toString(),
                Integer.toString(LITELLM_CALLS),
                "64");
        row("LiteLLM", bench.time(command, 0, Map.of()), served);
      }
    }
    for (int documents : List.of(10, 10_000, 100_000)) {
      try (Served served = Served.instantly()) {
        Path job = bench.job(bench.table(documents, 10, 5000), served.file(), "");
        row("warmq run", bench.warmq("run", job, 0, ""), served);
        if (documents == 100_000) {
          long calls = served.simulator.books().calls();
          Bench.Timing again = bench.warmq("run", job, 0, "");
          calls = served.simulator.books().calls() - calls;
          Bench.row(
              "the same again | %d | %.1f s | %.1f s |",
              calls, again.seconds(), again.cpuSeconds());
        }
      }
    }
  }

  private static void row(String name, Bench.Timing timing, Served served) {
    long calls = served.simulator.books().billedCalls();
    Bench.row(
        "%s | %,d | %.1f s | %.1f s | %,.0f",
        name, calls, timing.seconds(), timing.cpuSeconds(), calls / timing.cpuSeconds());
  }
}
