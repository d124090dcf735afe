package dev.warmq.jobs.bench;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;

import dev.warmq.jobs.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** Makes inputs and jobs in a scratch folder, and times whole commands. */
record Bench(Path scratch) {
  /** A command's wall and CPU time, and when it started on {@link System#nanoTime}. */
  record Timing(double seconds, double cpuSeconds, long startedAt) {}

  static final Path ROOT = Path.of(System.getProperty("warmq.root"));

  private static final StructType COLUMNS =
      StructType.fromDDL("id LONG, document STRING, question STRING");
  private static final long SHUFFLING_PRIME = 2_654_435_761L;
  private static final String NESTED = "nested.parquet";
  private static final int VOCABULARY = 20_000;
  private static final long FILE_BYTES = 256 << 20;

  /** Documents of half to one and a half times the given size, with their rows far apart. */
  Path table(long documents, int questions, int bytes) {
    long rows = documents * questions;
    Path path = scratch.resolve("%dx%dx%d.parquet".formatted(documents, questions, bytes));
    if (!Files.exists(path)) {
      MapFunction<Long, Row> row =
          id -> {
            long place = id * SHUFFLING_PRIME % rows;
            long document = place % documents;
            int size =
                documents == 1 ? bytes : new SplittableRandom(~document).nextInt(bytes) + bytes / 2;
            return RowFactory.create(id, prose(document, size), prose(rows + place, 120));
          };
      TestSpark.session()
          .range(0, rows, 1, (int) Math.max(2, rows * bytes / FILE_BYTES))
          .map(row, Encoders.row(COLUMNS))
          .write()
          .option("parquet.page.size.row.check.min", 1)
          .parquet(path.toString());
    }
    return path;
  }

  /** The table's rows, among which one more document has {@code questions}. */
  Path skewed(Path table, int questions, int bytes) {
    Dataset<Row> popular = read(table(1, questions, bytes)).withColumn("id", expr("-1 - id"));
    return write(read(table).union(popular).orderBy(expr("hash(id)")), "skewed.parquet");
  }

  /** The table's rows, with each document under one of a few manuals. */
  Path nested(Path table, int manuals, int bytes) {
    Column[] texts =
        IntStream.rangeClosed(1, manuals)
            .mapToObj(n -> lit(prose(-n, bytes)))
            .toArray(Column[]::new);
    Column manual = array(texts).apply(expr("pmod(hash(document), " + manuals + ")"));
    return write(read(table).withColumn("manual", manual), NESTED);
  }

  private static Dataset<Row> read(Path table) {
    return TestSpark.session().read().parquet(table.toString());
  }

  private Path write(Dataset<Row> rows, String name) {
    Path path = scratch.resolve(name);
    rows.write().parquet(path.toString());
    return path;
  }

  /** Writes a job with an output of its own. {@code provider} is a YAML flow mapping. */
  Path job(Path table, String provider, String moreKeys) throws IOException {
    return Files.writeString(
        Files.createTempDirectory(scratch, "job").resolve("job.yaml"),
        """
        name: bench
        input: {path: '%s', id: id}
        output: out
        provider: %s
        prompt:
          system: Answer from the document.
          schema: {type: object, properties: {answer: {type: string}}, required: [answer], additionalProperties: false}
          context: [%s'{{document}}']
          task: '{{question}}'
          max_output_tokens: 64
        %s
        """
            .formatted(table, provider, table.endsWith(NESTED) ? "'{{manual}}', " : "", moreKeys));
  }

  static String provider(boolean explicit, List<?> replicas, int concurrency, String cache) {
    return ("{api: %s, base_url: [%s], model: bench, limits: {concurrency: %d}, cache: {mode: %s, %s},"
            + " prices: {input: 2, cache_read: 0.2, output: 10%s}}")
        .formatted(
            explicit ? "anthropic" : "openai-chat",
            replicas.stream().map(url -> "'" + url + "'").collect(Collectors.joining(", ")),
            concurrency,
            explicit ? "explicit" : "automatic",
            cache,
            explicit ? ", cache_write: 2.5" : "");
  }

  Timing warmq(String command, Path job, int exit, String javaOptions) throws Exception {
    String launcher = ROOT.resolve("scripts/warmq").toString();
    String options = System.getenv().getOrDefault("WARMQ_JAVA_OPTS", "") + " " + javaOptions;
    return time(
        List.of(launcher, command, job.toString()), exit, Map.of("WARMQ_JAVA_OPTS", options));
  }

  Timing time(List<String> command, int exit, Map<String, String> environment) throws Exception {
    Path log = Files.createTempFile(scratch, "log", ".txt");
    List<String> timed =
        new ArrayList<>(List.of("bash", "-c", "TIMEFORMAT='%R %U %S'; time \"$@\"", "-"));
    timed.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(timed).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    long startedAt = System.nanoTime();
    int code = builder.start().waitFor();
    List<String> lines = Files.readAllLines(log);
    if (code != exit) {
      throw new IllegalStateException(
          command + " exited " + code + ":\n" + String.join("\n", lines));
    }
    String[] times = lines.get(lines.size() - 1).replace(',', '.').split(" ");
    double cpu = Double.parseDouble(times[1]) + Double.parseDouble(times[2]);
    return new Timing(Double.parseDouble(times[0]), cpu, startedAt);
  }

  static void header(String... names) {
    System.out.println("\n| " + String.join(" | ", names) + " |");
    System.out.println("|---|" + "--:|".repeat(names.length - 1));
  }

  static void row(String format, Object... values) {
    System.out.println("| " + String.format(Locale.ROOT, format, values) + " |");
  }

  /** Words with a long-tailed frequency, so that it compresses about as real text does. */
  private static String prose(long seed, int bytes) {
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder text = new StringBuilder(bytes + 16).append(seed);
    while (text.length() < bytes) {
      int rank = (int) Math.pow(VOCABULARY, random.nextDouble());
      text.append(' ').append(Integer.toString(rank * rank * 3 + 400, 36));
    }
    return text.toString();
  }
}
