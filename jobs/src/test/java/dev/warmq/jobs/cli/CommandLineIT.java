package dev.warmq.jobs.cli;

import static dev.warmq.jobs.Scenario.CONCURRENCY;
import static dev.warmq.jobs.Scenario.count;
import static dev.warmq.jobs.Scenario.questions;
import static dev.warmq.jobs.Scenario.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.simulator.Books;
import dev.warmq.jobs.Gate;
import dev.warmq.jobs.Launch;
import dev.warmq.jobs.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shaded jar as a process: its exit codes, its signals and its death. */
class CommandLineIT {
  private static final int ROWS = 100;
  private static final String STACK_FRAME = "\tat ";

  private Scenario job;
  private Launch launch;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    job = new Scenario(folder.resolve("job")).input(questions(10, ROWS / 10));
    launch = new Launch(folder.resolve("launch"));
  }

  @AfterEach
  void close() throws InterruptedException {
    launch.close();
    job.close();
  }

  @Test
  void mistakesAreExplainedWithoutAStackTraceOrACall() throws Exception {
    Path file = job.jobFile();
    launch.start("lock", file).assertExit(0);
    job.set("prompt.system", "Be brief.").jobFile();

    assertThat(launch.start("lock", "--check", file).assertExit(5)).contains("system");
    assertExplained("version", "run", file);
    assertExplained("--smaple", "run", file, "--smaple", 3);
    assertExplained("nowhere.yaml", "run", "nowhere.yaml");
    assertExplained("budget_usd", "run", job.set("budget_us", 1).jobFile());
    assertThat(job.server().books().calls()).isZero();
  }

  @Test
  @Tag("slow")
  void theDemoShowsItsBillBesideTheBestOtherWay() throws Exception {
    assertThat(launch.start("demo").assertExit(0))
        .contains("1,080 of 1,080 answered")
        .containsPattern("a partition a slot +\\$3\\.\\d\\d +83.2%");
  }

  @Test
  void sigtermCostsNothingAndASecondRunIsRefusedMeanwhile() throws Exception {
    Gate gate = new Gate(job.server(), 30);
    Launch.Running first = launch.start("run", job.jobFile());
    gate.await(first);

    assertThatThrownBy(job::run)
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("Another run");
    assertStopsForFree(first, "TERM", gate);
  }

  @Test
  void aKilledDriverCostsOnlyItsCallsInFlight() throws Exception {
    Books books = job.server().books();
    Gate gate = new Gate(job.server(), 30);
    Launch.Running first = launch.start("run", job.jobFile());
    gate.await(first);
    first.process().destroyForcibly().waitFor();
    gate.open();

    job.run();

    job.assertAllAnswered();
    assertThat(books.calls() - ROWS).isBetween(1L, (long) CONCURRENCY);
    List<Row> calls = job.calls();
    assertThat(count(calls, "outcome").get("unknown"))
        .isBetween(books.calls() - ROWS, (long) CONCURRENCY);
    assertThat(sum(calls, "charged_usd")).isGreaterThan(books.bill());
  }

  @Test
  @Tag("slow")
  void ctrlCCostsNothing() throws Exception {
    Gate gate = new Gate(job.server(), 30);
    Launch.Running run = launch.inTheForeground().start("run", job.jobFile());
    gate.await(run);

    assertStopsForFree(run, "INT", gate);
  }

  @Test
  @Tag("slow")
  void aRivalProcessExitsTwoAndFailedRowsExitThree() throws Exception {
    job.server().faults().refuseOn("clause 7?");
    Gate gate = new Gate(job.server(), 30);
    Path file = job.jobFile();
    Launch.Running first = launch.start("run", file);
    gate.await(first);

    assertExplained("Another run", "run", file);
    gate.open();

    assertThat(first.assertExit(3)).contains("refused").doesNotContain(STACK_FRAME);
    assertThat(job.server().books().calls()).isEqualTo(ROWS);
    assertThat(count(job.results(), "status")).isEqualTo(Map.of("ok", ROWS - 1L, "failed", 1L));
  }

  private void assertStopsForFree(Launch.Running run, String signal, Gate gate) throws Exception {
    Books books = job.server().books();
    run.signal(signal);
    Gate.until(() -> run.output().contains("finishing the calls") || !run.process().isAlive());
    gate.open();

    assertThat(run.assertExit(4)).contains("Stopped by").doesNotContain(STACK_FRAME);
    assertThat(books.calls()).isLessThan(30 + CONCURRENCY);
    assertThat(count(job.results(), "status"))
        .isEqualTo(Map.of("ok", books.calls(), "pending", ROWS - books.calls()));
    job.run();
    assertThat(books.calls()).isEqualTo(ROWS);
    job.assertAllAnswered();
  }

  private void assertExplained(String naming, Object... arguments) throws Exception {
    assertThat(launch.start(arguments).assertExit(2)).contains(naming).doesNotContain(STACK_FRAME);
  }
}
