package dev.warmq.jobs.plan;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.render.Rendered;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlannerTest {
  @TempDir Path folder;
  private Job job;

  @BeforeEach
  void readJob() {
    job = Inputs.job(folder, Inputs.LAYERS);
  }

  @Test
  void refusesANullIdAndHoldsNothingAfterwards() {
    Set<Integer> persisted = Set.copyOf(Inputs.spark().getPersistentRDDs().keySet());
    Dataset<Row> rows = Inputs.dataset(documents(9, 3), 1).withColumn("id", expr("nullif(id, 5)"));

    assertThatThrownBy(new Planner(job, Tasks.of(rows, job))::plan)
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("'id' is null", "after id '4'");
    assertThat(Inputs.spark().getPersistentRDDs().keySet()).isSubsetOf(persisted);
  }

  @Test
  void refusesAnIdThatRecursInAnotherPartition() {
    Dataset<Row> rows =
        Inputs.dataset(documents(9, 3), 3).withColumn("id", expr("concat('row-', id % 8)"));

    assertThatThrownBy(new Planner(job, Tasks.of(rows, job))::plan)
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("'id' is not unique", "'row-0'");
  }

  @Test
  void takesAnEmptyInputOnlyWhenAllowed() {
    assertThatThrownBy(Inputs.planner(job, List.of(), 1)::plan)
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("input.allow_empty");

    Job lenient = Inputs.job(folder, Inputs.LAYERS, "some-model", true);
    Tasks none = Tasks.of(Inputs.dataset(List.of(), 1).where("false"), lenient);
    try (Plan plan = new Planner(lenient, none).sample(5, 1).plan()) {
      assertThat(plan.stats().rows()).isZero();
      assertThat(Inputs.requests(plan)).isEmpty();
      assertThat(plan.preview()).isEmpty();
    }
  }

  @Test
  void namesAFileWhoseDataIsDamaged() throws IOException {
    folder = Files.createDirectory(folder.resolve("my c++ files"));
    job = Inputs.job(folder, Inputs.LAYERS);
    Path file = writeInput(documents(50, 5));
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, 4, 100, (byte) -1);
    Files.write(file, bytes);

    assertThatThrownBy(planFiles()::plan)
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("Cannot read " + file);
  }

  @Test
  void refusesToQueueAFileThatChangedSincePlanning() throws IOException {
    writeInput(rows(3, i -> new String[] {"pay 10", "", "", "why " + i}));
    try (Plan plan = planFiles().plan()) {
      writeInput(rows(3, i -> new String[] {"pay 99", "", "", "why " + i}));

      assertThatThrownBy(() -> plan.queue(1))
          .isInstanceOf(ConfigException.class)
          .hasMessageContainingAll("rows.parquet", "changed");
    }
  }

  @Test
  void evaluatesACallersDatasetOnce() {
    Dataset<Row> changing =
        Inputs.dataset(documents(30, 3), 2)
            .withColumn("q", expr("reflect('java.util.UUID', 'randomUUID')"));

    try (Plan plan = new Planner(job, Tasks.of(changing, job)).plan()) {
      assertThat(Inputs.hashes(Inputs.requests(plan)))
          .hasSize(30)
          .hasSameElementsAs(plan.rows().map(PlannedRow::request).collect());
    }
  }

  @Test
  void givesTheSameQueueAfterLosingEveryShuffleAndCachedBlock() {
    Set<Integer> persisted = Set.copyOf(Inputs.spark().getPersistentRDDs().keySet());
    Planner planner =
        Inputs.planner(job, documents(200, 30), 3).partitioning(new Partitioning(1, 8000));
    try (Plan plan = planner.sample(150, 1).plan()) {
      Queue queue = plan.queue(3);
      List<List<Request>> before = Inputs.partitions(queue);

      SparkEnv env = SparkEnv.get();
      ((MapOutputTrackerMaster) env.mapOutputTracker()).removeOutputsOnExecutor(env.executorId());
      Inputs.spark().getPersistentRDDs().values().stream()
          .filter(rdd -> !persisted.contains(rdd.id()))
          .forEach(JavaRDD::unpersist);

      assertThat(Inputs.partitions(queue)).hasSize(3).isEqualTo(before);
    }
  }

  @Test
  void cutsTheQueueBetweenGroupsWhereThatIsNearlyEven() {
    try (Plan plan = Inputs.planner(job, documents(1010, 101), 2).plan()) {
      Queue queue = plan.queue(2);

      assertThat(Inputs.partitions(queue)).map(List::size).containsExactly(500, 510);
      assertThat(queue.spanning()).isEmpty();
    }
  }

  @Test
  void splitsOneGiantGroupAndNamesItsPrefix() {
    try (Plan plan =
        Inputs.planner(job, documents(90, 1), 2).partitioning(new Partitioning(1, 4000)).plan()) {
      Queue queue = plan.queue(3);
      List<List<Request>> partitions = Inputs.partitions(queue);

      assertThat(partitions).map(List::size).containsExactly(30, 30, 30);
      assertThat(queue.spanning()).containsExactly(partitions.get(0).get(0).prefix(1));
      assertThat(plan.stats().tree().largestGroup()).isEqualTo(90);
    }
  }

  @Test
  void sendsEqualRowsOnceAndUnpersistsOnClose() {
    Set<Integer> persisted = Set.copyOf(Inputs.spark().getPersistentRDDs().keySet());
    List<String[]> equal = Collections.nCopies(5000, new String[] {"doc", "", "", "why?"});
    try (Plan plan = Inputs.planner(job, equal, 2).plan()) {
      List<List<Request>> partitions = Inputs.partitions(plan.queue(4));

      assertThat(partitions).map(List::size).containsExactly(1);
      assertThat(partitions.get(0).get(0).group()).isNull();
      assertThat(plan.stats().rows()).isEqualTo(5000);
    }
    assertThat(Inputs.spark().getPersistentRDDs().keySet()).isSubsetOf(persisted);
  }

  @Test
  void carriesLongDocumentsWhole() {
    List<String> documents =
        Stream.of(1, 2)
            .map(
                seed ->
                    new Random(seed)
                        .ints(100_000)
                        .mapToObj(Integer::toHexString)
                        .collect(Collectors.joining(" ")))
            .toList();
    List<String[]> rows = rows(4, i -> new String[] {documents.get(i % 2), "", "", "why " + i});

    try (Plan plan = Inputs.planner(job, rows, 2).plan()) {
      assertThat(Inputs.requests(plan))
          .map(request -> documents.indexOf(request.segments().get(0).text()))
          .containsExactlyInAnyOrder(0, 0, 1, 1);
    }
  }

  @Test
  void movesTheSharedFieldFirstAndKeepsEachRequestsHashAndText() {
    Job shared = Inputs.job(folder, "fields: {columns: [a, b, c], order: shared}, task: '{{q}}'");
    List<String[]> rows =
        rows(40, i -> new String[] {"own " + i, "common ".repeat(50) + i % 4, "x" + i, "why?"});

    try (Plan plan = Inputs.planner(shared, rows, 3).plan()) {
      List<Request> requests = Inputs.requests(plan);
      List<Hash> hashes = Inputs.hashes(requests);

      assertThat(plan.stats().tree().groups()).isEqualTo(4);
      for (Rendered row : Inputs.render(shared, rows)) {
        Rendered.Prompt prompt = (Rendered.Prompt) row;
        List<Segment> sent = requests.get(hashes.indexOf(prompt.hash())).segments();
        assertThat(sent).containsExactlyInAnyOrderElementsOf(prompt.segments());
        assertThat(sent.get(0).text()).startsWith("b: common");
      }
      assertThat(requests).contains(plan.preview().orElseThrow().request());
    }
  }

  private Planner planFiles() {
    return new Planner(job, Tasks.open(TestSpark.session(), job));
  }

  /** Writes one file under a fixed name, without Hadoop's checksum beside it. */
  private Path writeInput(List<String[]> rows) throws IOException {
    Path written = folder.resolve("written");
    Inputs.dataset(rows, 1)
        .write()
        .mode("overwrite")
        .option("compression", "none")
        .parquet(written.toString());
    Path file = Files.createDirectories(folder.resolve("input")).resolve("rows.parquet");
    try (Stream<Path> files = Files.list(written)) {
      Path part = files.filter(path -> path.toString().endsWith(".parquet")).findAny().get();
      return Files.write(file, Files.readAllBytes(part));
    }
  }

  private static List<String[]> documents(int rows, int documents) {
    return rows(rows, i -> new String[] {"doc " + i % documents, "", "", "question " + i});
  }

  private static List<String[]> rows(int count, IntFunction<String[]> row) {
    return IntStream.range(0, count).mapToObj(row).toList();
  }
}
