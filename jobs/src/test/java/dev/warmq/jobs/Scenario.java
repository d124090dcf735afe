package dev.warmq.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.simulator.Prompt;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.report.Monitor;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * A job file, its Parquet input and a simulated provider, all in one folder.
 *
 * <pre>{@code
 * try (Scenario job = new Scenario(folder).input(Scenario.questions(5, 4)).set("budget_usd", 1)) {
 *   job.server().faults().at(Fault.DROPPED, 3);
 *   assertThat(job.run().exit()).isEqualTo(Exit.DONE);
 *   job.assertAllAnswered();
 * }
 * }</pre>
 */
public final class Scenario implements AutoCloseable {
  public static final int CONCURRENCY = 8;

  /** A row of the input, of which all but the document's text is kept in the results. */
  public record Question(long id, String title, String question) {}

  private static final JsonMapper JSON = new JsonMapper();
  private static final String JOB =
      """
      {"name": "test", "output": "out",
       "input": {"path": "input.parquet", "id": "id", "keep": ["title", "question"]},
       "provider": {"api": "anthropic", "base_url": "http://127.0.0.1:1", "model": "test-model",
         "limits": {"concurrency": %d}, "cache": {"mode": "explicit", "min_tokens": 256},
         "prices": {"input": 2, "cache_read": 0.1, "cache_write": 2.5, "output": 10}},
       "prompt": {"context": ["{{document}}"], "task": "{{question}}", "max_output_tokens": 64,
         "schema": {"type": "object", "properties": {"answer": {"type": "string"}},
           "required": ["answer"], "additionalProperties": false}}}"""
          .formatted(CONCURRENCY);
  private static final String CLAUSES =
      "\n" + "The tenant keeps the premises in repair. ".repeat(50);

  private final Path folder;
  private final ObjectNode job;
  private final ByteArrayOutputStream said = new ByteArrayOutputStream();
  private Traits traits = Traits.instant();
  private SimulatedProvider server;
  private int rows;

  public Scenario(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.job = (ObjectNode) JSON.readTree(JOB);
  }

  /** Distinct questions about each of some documents, which take turns. */
  public static List<Question> questions(int documents, int each) {
    List<Question> questions = new ArrayList<>();
    for (int id = 0; id < documents * each; id++) {
      questions.add(new Question(id, "Lease " + id % documents, "What of clause " + id + "?"));
    }
    return questions;
  }

  /** Writes or replaces the input. Each title stands for a document of 2 KB. */
  public Scenario input(List<Question> questions) {
    rows = questions.size();
    TestSpark.session()
        .createDataFrame(
            questions.stream()
                .map(q -> RowFactory.create(q.id(), q.title(), q.question()))
                .toList(),
            StructType.fromDDL("id LONG, title STRING, question STRING"))
        .selectExpr("*", "concat(title, '" + CLAUSES + "') AS document")
        .write()
        .mode("overwrite")
        .parquet(folder.resolve("input.parquet").toString());
    return this;
  }

  /** Sets a key of the job file, such as {@code provider.limits.concurrency}. */
  public Scenario set(String key, Object value) {
    int dot = key.lastIndexOf('.');
    ObjectNode section =
        dot < 0 ? job : job.withObject("/" + key.substring(0, dot).replace('.', '/'));
    section.set(key.substring(dot + 1), JSON.valueToTree(value));
    return this;
  }

  /** Has no effect once the server has started. */
  public Scenario traits(Traits others) {
    traits = others;
    return this;
  }

  /** Starts on first use, with the format, terms and limits that the job's provider has by then. */
  public SimulatedProvider server() {
    if (server == null) {
      server = SimulatedProvider.start(JobFile.parse(job.toString(), folder).provider(), traits);
      server.answerWith(Scenario::answer);
      set("provider.base_url", server.baseUrl().toString());
    }
    return server;
  }

  public Path folder() {
    return folder;
  }

  /** Writes the job as it stands, pointing to the server. */
  public Path jobFile() throws IOException {
    server();
    return Files.writeString(folder.resolve("job.yaml"), job.toPrettyString());
  }

  public Run.Outcome run() throws IOException, InterruptedException {
    return run(RunOptions.DEFAULT);
  }

  public Run.Outcome run(RunOptions options) throws IOException, InterruptedException {
    return run(options, controls());
  }

  /** Runs the job in this JVM. */
  public Run.Outcome run(RunOptions options, Controls controls)
      throws IOException, InterruptedException {
    SparkSession spark = TestSpark.session();
    Job read = JobFile.read(jobFile());
    return Run.of(spark, read, Tasks.open(spark, read), options, controls);
  }

  public Controls controls() {
    return new Controls(new Monitor.Display(new PrintStream(said, true, UTF_8), false));
  }

  /** What the runs in this JVM have told their user. */
  public String said() {
    return said.toString(UTF_8);
  }

  public List<Row> results() {
    return table("results", Map.of());
  }

  public List<Row> calls() {
    return table("calls", Map.of());
  }

  /** Reads a folder of the output, with these Hadoop settings. */
  public List<Row> table(String name, Map<String, String> settings) {
    String output = job.get("output").asText();
    String root = output.contains("://") ? output : folder.resolve(output).toString();
    return TestSpark.session().read().options(settings).parquet(root + "/" + name).collectAsList();
  }

  public void assertAllAnswered() {
    assertAllAnswered(results());
  }

  /** Each row of the input is there once, with the answer to its own question and document. */
  public void assertAllAnswered(List<Row> results) {
    assertThat(count(results, "status")).isEqualTo(Map.of("ok", (long) rows));
    assertThat(count(results, "id")).hasSize(rows);
    for (Row row : results) {
      assertThat(row.<Row>getAs("data").getString(0))
          .isEqualTo(row.getAs("title") + ": " + row.getAs("question"));
    }
  }

  /** How many rows have each value of a column. */
  public static Map<String, Long> count(List<Row> rows, String column) {
    return rows.stream()
        .collect(
            Collectors.groupingBy(
                row -> Objects.toString(row.<Object>getAs(column)), Collectors.counting()));
  }

  public static BigDecimal sum(List<Row> rows, String usdColumn) {
    return rows.stream()
        .map(row -> row.<BigDecimal>getAs(usdColumn))
        .filter(Objects::nonNull)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** The content of each file under a folder whose name ends so, a character a byte. */
  public static List<String> texts(Path root, String suffix) throws IOException {
    List<String> texts = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (file.toString().endsWith(suffix)) {
          texts.add(Files.readString(file, ISO_8859_1));
        }
      }
    }
    return texts;
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
  }

  /** The document's title, and the question. */
  public static String answer(Prompt prompt) {
    String text = prompt.text();
    int titleEnd = Math.max(0, text.indexOf(CLAUSES));
    String title = text.substring(text.lastIndexOf('\n', titleEnd - 1) + 1, titleEnd);
    String question = text.substring(text.lastIndexOf('\n') + 1);
    return JSON.createObjectNode().put("answer", title + ": " + question).toString();
  }
}
