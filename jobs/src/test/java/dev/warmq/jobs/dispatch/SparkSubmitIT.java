package dev.warmq.jobs.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.simulator.Books;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.Gate;
import dev.warmq.jobs.Launch;
import dev.warmq.jobs.Scenario;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The shaded jar under each installed Spark that {@code WARMQ_SPARK_HOMES} lists. */
@Tag("slow")
@EnabledIfEnvironmentVariable(named = "WARMQ_SPARK_HOMES", matches = ".+")
class SparkSubmitIT {
  private static final int ROWS = 400;
  private static final String KEY = "sk-test-0123456789-never-shown";

  @TempDir Path folder;

  static Stream<Path> homes() {
    return Stream.of(System.getenv("WARMQ_SPARK_HOMES").split(File.pathSeparator)).map(Path::of);
  }

  @ParameterizedTest
  @MethodSource("homes")
  void twoExecutorsShareTheLimitsAndWarmOneGiantGroupOnce(Path home) throws Exception {
    try (Scenario job = new Scenario(folder.resolve("job"));
        Launch launch = new Launch(folder.resolve("launch")).submittedTo(home)) {
      // Either executor alone could reach both limits, and the server allows little burst.
      job.input(Scenario.questions(1, ROWS))
          .set("provider.limits.requests_per_minute", 3000)
          .set("provider.api_key_env", "TEST_KEY")
          .traits(
              Traits.instant()
                  .latency(Duration.ofMillis(100), 1e9, 1e9)
                  .burst(Duration.ofSeconds(1)));
      Books books = job.server().requireKey(KEY).books();
      Gate leader = new Gate(job.server(), 1);
      Path events = Files.createDirectories(folder.resolve("events"));
      launch
          .environment("TEST_KEY", KEY)
          .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
          .set("spark.authenticate", "true")
          .set("spark.authenticate.secret", "between-driver-and-executors")
          .set("spark.eventLog.enabled", "true")
          .set("spark.eventLog.compress", "false")
          .set("spark.eventLog.dir", events.toString());

      Launch.Running driver = launch.start("run", job.jobFile());
      leader.await(driver);
      // Time for the other executor to lead the group too, if nothing kept it from that.
      Thread.sleep(2000);
      assertThat(books.calls()).isOne();
      assertThat(driver.executors()).hasSize(2);
      leader.open();
      assertThat(driver.assertExit(0)).doesNotContain(KEY, "DAGScheduler");

      job.assertAllAnswered();
      List<Row> calls = job.calls();
      assertThat(books.calls()).isEqualTo(ROWS);
      assertThat(books.rejections()).isEmpty();
      assertThat(books.peakInFlight()).isBetween(2, Scenario.CONCURRENCY);
      assertThat(Scenario.sum(calls, "cost_usd")).isEqualByComparingTo(books.bill());
      assertThat(calls).filteredOn(call -> call.<Long>getAs("cache_write_tokens") > 0).hasSize(1);
      assertThat(calls).filteredOn(call -> call.<Long>getAs("cached_tokens") == 0).hasSize(1);

      List<String> executorLogs = Scenario.texts(folder.resolve("launch/spark/work"), "stderr");
      Set<String> senders =
          calls.stream()
              .map(call -> call.<String>getAs("attempt_id").split("/")[1])
              .collect(Collectors.toSet());
      assertThat(senders).as("tasks that sent calls").hasSize(2);
      assertThat(executorLogs)
          .hasSize(2)
          .allMatch(log -> senders.stream().anyMatch(task -> log.contains("(TID " + task + ")")))
          .noneMatch(log -> log.contains(KEY));
      assertThat(Scenario.texts(events, "")).isNotEmpty().noneMatch(log -> log.contains(KEY));
    }
  }
}
