package dev.warmq.jobs.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.limit.Stop;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.compare.Comparison;
import dev.warmq.jobs.compare.Contender;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.journal.BudgetPeriod;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.output.Tables;
import dev.warmq.jobs.report.Monitor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchRunTest {
  @TempDir private Path root;
  private SimulatedProvider server;

  @BeforeEach
  void start() {
    server =
        SimulatedProvider.start(job("batch", "http://127.0.0.1:1", 1).provider(), Traits.instant());
  }

  @AfterEach
  void close() {
    server.close();
  }

  @Test
  void aStoppedRunLeavesItsBatchForALaterOneOfAnyTierAndInput() throws Exception {
    server.batches().hold(true);
    Run.Outcome stopped =
        run(job("batch", server.baseUrl().toString(), 6), RunOptions.DEFAULT, true);
    assertThat(stopped.exit()).isEqualTo(Exit.STOPPED);
    assertThat(stopped.summary().rows().pending()).isEqualTo(6);
    assertThat(stopped.summary().notes()).anyMatch(note -> note.startsWith("Open batches hold 6"));

    // The same answers at another port: nothing may be sent there, nor bought again.
    Run.Outcome elsewhere =
        run(job("standard", "http://127.0.0.1:1", 6), RunOptions.DEFAULT, false);
    assertThat(elsewhere.exit()).isEqualTo(Exit.STOPPED);
    assertThat(calls()).isEmpty();

    server.batches().hold(false);
    Run.Outcome done =
        run(job("standard", server.baseUrl().toString(), 8), RunOptions.DEFAULT, false);

    assertThat(done.exit()).isEqualTo(Exit.DONE);
    assertThat(server.batches().sizes()).containsExactly(6);
    assertThat(server.books().billedCalls()).isEqualTo(8);
    assertThat(calls()).hasSize(8);
    assertThat(
            calls().stream()
                .map(call -> call.<BigDecimal>getAs("cost_usd"))
                .reduce(BigDecimal::add)
                .orElseThrow())
        .isEqualByComparingTo(server.books().bill());
    assertThat(done.summary().costUsd()).isEqualByComparingTo(server.books().bill());
    assertThat(TestSpark.session().read().parquet(done.results()).collectAsList())
        .hasSize(8)
        .allSatisfy(
            row -> assertThat(row.<String>getAs("text")).isEqualTo("About " + row.getAs("id")));
  }

  @Test
  void aComparisonCollectsARunsBatchWhichStillCountsAgainstTheRunsBudget() throws Exception {
    Job job = job("batch", server.baseUrl().toString(), 6);
    run(job, RunOptions.DEFAULT, true);
    Controls controls =
        new Controls(new Monitor.Display(new PrintStream(OutputStream.nullOutputStream()), false));
    SparkSession spark = TestSpark.session();

    Comparison.Outcome compared =
        Comparison.run(
            spark,
            job,
            List.of(new Contender("same", job, Set.of(job.provider().name()))),
            Tasks.open(spark, job),
            RunOptions.DEFAULT,
            controls);

    assertThat(compared.exit()).isEqualTo(Exit.DONE);
    assertThat(server.books().billedCalls()).isEqualTo(6);
    Journal journal =
        new Journal(
            JavaSparkContext.fromSparkContext(spark.sparkContext()),
            Workspace.folder(spark, job.output(), false));
    assertThat(journal.spent(BudgetPeriod.ofRun(null))).isEqualByComparingTo(server.books().bill());
  }

  @Test
  void aSimulatedRunForgetsTheBatchesOfTheLastSimulator() throws Exception {
    Job job = job("batch", "http://127.0.0.1:1", 6);
    RunOptions simulated = new RunOptions(null, true, false, null, false);

    assertThat(run(job, simulated, true).exit()).isEqualTo(Exit.STOPPED);
    assertThat(run(job, simulated, false).summary().rows().ok()).isEqualTo(6);
  }

  @Test
  void aJournalThatIsDamagedOnceABatchIsOutStopsTheRunAndIsNoBadInput() throws Exception {
    Job job = job("batch", server.baseUrl().toString(), 2);
    PrintStream out =
        new PrintStream(OutputStream.nullOutputStream()) {
          @Override
          public void println(String line) {
            if (line.startsWith("Submitted")) {
              damageNotes();
            }
          }
        };
    SparkSession spark = TestSpark.session();
    Controls controls = new Controls(new Monitor.Display(out, false));

    Run.Outcome outcome = Run.of(spark, job, Tasks.open(spark, job), RunOptions.DEFAULT, controls);

    assertThat(outcome.exit()).isEqualTo(Exit.STOPPED);
    assertThat(outcome.summary().stopReason()).contains("damaged");
  }

  private void damageNotes() {
    try (Stream<Path> files = Files.walk(root.resolve("out/journal/batches"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".jsonl")).toList()) {
        Files.writeString(file, "torn\n");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Job job(String tier, String url, int rows) {
    try {
      Files.write(
          root.resolve("in.jsonl"),
          IntStream.range(0, rows).mapToObj("{\"id\": %d}"::formatted).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return JobFile.parse(
        """
        name: test
        output: out
        input: {path: in.jsonl, id: id}
        provider: {api: openai-chat, base_url: '%s/v1', model: m, tier: %s,
                   prices: {input: 1, cache_read: 0.1, output: 2, batch_factor: 0.5}}
        prompt: {task: "About {{id}}"}
        """
            .formatted(url.replace("/v1", ""), tier),
        root);
  }

  private Run.Outcome run(Job job, RunOptions options, boolean stopOnceSubmitted)
      throws IOException, InterruptedException {
    server.answerWith(prompt -> prompt.text());
    AtomicReference<Controls> controls = new AtomicReference<>();
    PrintStream out =
        new PrintStream(OutputStream.nullOutputStream()) {
          @Override
          public void println(String line) {
            if (stopOnceSubmitted && line.startsWith("Submitted")) {
              controls.get().stop(new Stop(Stop.Reason.REQUESTED, "Stopped."));
            }
          }
        };
    controls.set(new Controls(new Monitor.Display(out, false)));
    return Run.of(
        TestSpark.session(), job, Tasks.open(TestSpark.session(), job), options, controls.get());
  }

  private List<Row> calls() {
    return TestSpark.session()
        .read()
        .parquet(root.resolve("out").resolve(Tables.CALLS).toString())
        .collectAsList();
  }
}
