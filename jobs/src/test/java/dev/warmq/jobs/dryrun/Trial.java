package dev.warmq.jobs.dryrun;

import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.report.Monitor;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A job and its rows, to plan and to run on a simulator. */
public record Trial(Job job, Tasks tasks) {
  public static final String EXPLICIT =
      "api: anthropic, cache: {mode: explicit, ttl: 5m, min_tokens: 512},"
          + " prices: {input: 20, cache_read: 1, cache_write: 25, cache_write_long: 40, output: 100,"
          + " batch_factor: 0.5}";
  public static final String AUTOMATIC =
      "api: openai-chat, cache: {mode: automatic, ttl: 5m, min_tokens: 512},"
          + " prices: {input: 20, cache_read: 2, output: 80}";
  public static final String CHUNKS = "chunks array<struct<chunk_id: int, text: string>>";

  /** What a run printed and recorded, and what the simulator charged for it. */
  public record Charge(double usd, Summary summary, String printed) {}

  /** Each trial gets an output of its own in the folder. */
  public static Trial of(Path folder, String provider, String prompt, Dataset<Row> rows)
      throws IOException {
    String yaml =
        """
        name: trial
        input: {id: id}
        output: out
        provider: {base_url: 'http://127.0.0.1:1', model: m, limits: {concurrency: 8}, %s}
        prompt: {%s}
        """;
    Job job =
        JobFile.parse(yaml.formatted(provider, prompt), Files.createTempDirectory(folder, "job"));
    return new Trial(job, Tasks.of(rows, job));
  }

  /** An id comes before the given columns. */
  public static Dataset<Row> rows(String columns, int count, IntFunction<List<?>> values) {
    List<Row> rows =
        IntStream.range(0, count)
            .mapToObj(id -> Stream.concat(Stream.of(id), values.apply(id).stream()).toArray())
            .map(RowFactory::create)
            .toList();
    return TestSpark.session().createDataFrame(rows, StructType.fromDDL("id int, " + columns));
  }

  /** Made-up words, always the same for a name. */
  public static String text(String name, int bytes) {
    Random random = new Random(name.hashCode());
    StringBuilder text = new StringBuilder(name);
    while (text.length() < bytes) {
      text.append(text.length() % 7 == 0 ? ' ' : (char) ('a' + random.nextInt(26)));
    }
    return text.append('.').toString();
  }

  /** Some of the given number of chunks, from the one at {@code first} on. */
  public static List<Row> chunks(int seed, int first, int among, int count, int bytes) {
    return new Random(seed * 7919L)
        .ints(first, first + among)
        .distinct()
        .limit(count)
        .mapToObj(chunk -> RowFactory.create(chunk, text("chunk" + chunk, bytes)))
        .toList();
  }

  public DryRun plan() throws IOException {
    return DryRun.of(TestSpark.session(), job, tasks, null, true, null);
  }

  public Charge run() throws IOException, InterruptedException {
    return run(Traits.instant(), null);
  }

  public Charge run(Traits traits, @Nullable Long sample) throws IOException, InterruptedException {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(printed, true, StandardCharsets.UTF_8);
    try (SimulatedProvider simulator = SimulatedProvider.start(job.provider(), traits)) {
      Run.Outcome outcome =
          Run.at(
              TestSpark.session(),
              job.withProvider(simulator.provider()),
              tasks,
              new RunOptions(sample, true, false, null, false),
              new Controls(new Monitor.Display(out, false)));
      return new Charge(
          simulator.books().bill().doubleValue(),
          outcome.summary(),
          printed.toString(StandardCharsets.UTF_8));
    }
  }
}
