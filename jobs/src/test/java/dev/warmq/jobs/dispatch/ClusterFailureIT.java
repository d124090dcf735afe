package dev.warmq.jobs.dispatch;

import static dev.warmq.jobs.Scenario.CONCURRENCY;
import static dev.warmq.jobs.Scenario.count;
import static dev.warmq.jobs.Scenario.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.simulator.Books;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.Gate;
import dev.warmq.jobs.Launch;
import dev.warmq.jobs.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Makes Spark run dispatch tasks again on two executor JVMs, and counts calls at the server. */
@Tag("slow")
class ClusterFailureIT {
  private static final int ROWS = 400;

  private Scenario job;
  private Launch launch;
  private Books books;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    job = new Scenario(folder.resolve("job")).input(Scenario.questions(40, ROWS / 40));
    books = job.traits(Traits.instant().latency(Duration.ofMillis(40), 1e9, 1e9)).server().books();
    launch = new Launch(folder.resolve("launch")).onCluster();
  }

  @AfterEach
  void close() throws InterruptedException {
    launch.close();
    job.close();
  }

  @Test
  void aKilledExecutorAndItsLostShuffleCostOnlyTheCallsInFlight() throws Exception {
    Gate gate = new Gate(job.server(), 100);
    Launch.Running driver = start(gate);
    driver.executors().forEach(ProcessHandle::destroyForcibly);
    Gate.until(() -> driver.output().contains("Lost task"));
    gate.open();

    assertThat(driver.assertExit(0)).contains("ExecutorLostFailure", "FetchFailed", "Resubmitting");
    job.assertAllAnswered();
    assertThat(books.calls() - ROWS).isBetween(1L, (long) CONCURRENCY);
    List<Row> calls = job.calls();
    assertThat(count(calls, "outcome").get("unknown"))
        .isBetween(books.calls() - ROWS, (long) CONCURRENCY);
    assertThat(sum(calls, "charged_usd")).isGreaterThan(books.bill());
  }

  @Test
  void theOtherExecutorGoesOnWhileOneIsReplaced() throws Exception {
    Gate gate = new Gate(job.server(), 100);
    Launch.Running driver = start(gate);
    driver.executors().get(0).destroyForcibly();
    Gate.until(() -> driver.output().contains("Lost task"));
    gate.open();

    driver.assertExit(0);
    job.assertAllAnswered();
    assertThat(books.calls() - ROWS).isBetween(0L, (long) CONCURRENCY);
  }

  @Test
  void aSpeculativeCopySendsNothing() throws Exception {
    // One task, so that the other executor is free.
    job.set("provider.cache.calls_per_prefix", CONCURRENCY);
    launch
        .onSeparateHosts()
        .set("spark.speculation", "true")
        .set("spark.speculation.efficiency.enabled", "false")
        .set("spark.speculation.task.duration.threshold", "3s");
    Gate gate = new Gate(job.server(), 100);
    Launch.Running driver = start(gate);
    Pattern copy = Pattern.compile("foreachPartition(?s:.*)Starting task 0\\.1 ");
    Gate.until(() -> copy.matcher(driver.output()).find());
    // Time for the copy to send, if nothing kept it from that.
    Thread.sleep(3000);
    gate.open();

    driver.assertExit(0);
    job.assertAllAnswered();
    assertThat(books.calls()).isEqualTo(ROWS);
  }

  @Test
  void executorsThatAreToldToEndLogTheirCallsAndAnAbortedJobExitsFour() throws Exception {
    launch.set("spark.task.maxFailures", "1");
    Gate gate = new Gate(job.server(), 100);
    Launch.Running driver = start(gate);
    driver.executors().forEach(ProcessHandle::destroy);
    Thread.sleep(2000);
    gate.open();

    assertThat(driver.assertExit(4)).contains("Spark gave up");
    assertThat(count(job.results(), "status")).containsEntry("ok", books.calls());
    job.run();
    job.assertAllAnswered();
    assertThat(books.calls()).isEqualTo(ROWS);
  }

  @Test
  void executorsThatOutliveTheirDriverLogTheirCallsAndSendNoMore() throws Exception {
    Gate gate = new Gate(job.server(), 100);
    Launch.Running driver = start(gate);
    List<ProcessHandle> executors = driver.executors();
    driver.process().destroyForcibly().waitFor();
    gate.open();
    Gate.until(() -> executors.stream().noneMatch(Launch::isRunning));
    assertThat(books.calls()).isLessThan(100 + CONCURRENCY);

    job.run();
    job.assertAllAnswered();
    assertThat(books.calls()).isEqualTo(ROWS);
  }

  private Launch.Running start(Gate gate) throws Exception {
    Launch.Running driver = launch.start("run", job.jobFile(), "--verbose");
    gate.await(driver);
    return driver;
  }
}
