package dev.warmq.jobs.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** The program behind {@code scripts/bench}. It prints tables in Markdown. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) throws Exception {
    List<String> parts = args.length == 0 ? List.of("bills", "speed", "scale") : List.of(args);
    Path scratch = Files.createTempDirectory("warmq-bench-");
    try {
      Bench bench = new Bench(scratch);
      if (parts.get(0).equals("llama")) {
        new LlamaServer(bench, parts.get(1)).report(parts.size() > 2 ? parts.get(2) : null);
        parts = List.of();
      }
      for (String part : parts) {
        switch (part) {
          case "bills" -> Bills.report(bench);
          case "speed" -> Speed.report(bench);
          case "scale" -> Scale.report(bench);
          default -> throw new IllegalArgumentException("No such benchmark: " + part);
        }
      }
    } finally {
      FileUtils.deleteDirectory(scratch.toFile());
    }
    System.exit(0);
  }
}
