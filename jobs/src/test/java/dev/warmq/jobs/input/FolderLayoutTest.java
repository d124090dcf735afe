package dev.warmq.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.TestJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FolderLayoutTest {
  private static final List<String> NAMES =
      List.of(
          "plain|b [1]|{a,b}|what?|*|10:30|[10:30]|50%|a%20b|a\\b|#1|c++|k=v|K=w|k=|=v|text=t|a=b=c|_p=1|x.y=1"
              .split("\\|"));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl", "parquet"})
  void everyFileIsReadOnceWithItsOwnFoldersValue(String format) throws IOException {
    Random random = new Random(format.hashCode());
    List<String> expected = new ArrayList<>();
    for (int id = 0; id < 2 * NAMES.size(); id++) {
      List<String> path = new ArrayList<>(List.of(NAMES.get(id % NAMES.size())));
      random.ints(random.nextInt(3), 0, NAMES.size()).forEach(i -> path.add(NAMES.get(i)));
      path.add(random.nextInt(path.size()), "day=0" + id % 3 + "%3A");
      write("my [1]/in/" + String.join("/", path) + id + "." + format, id);
      expected.add(id + " own 0" + id % 3 + ":");
    }

    assertThat(prompts("my [1]/in", "{{id}} {{text}} {{day}}"))
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(prompts("my [1]/in/?*", "{{id}}")).hasSameSizeAs(expected).doesNotHaveDuplicates();
  }

  @Test
  void aFileBesideThePartitionsHasNoValueForThem() throws IOException {
    write("in/a.jsonl", 1);
    write("in/day=1/a.jsonl", 2);
    write("in/day=__HIVE_DEFAULT_PARTITION__/a.jsonl", 3);

    assertThat(prompts("in", "{{id}}")).containsExactlyInAnyOrder("1", "2", "3");
    assertThat(prompts("in", "{{id}} {{day}}"))
        .containsExactlyInAnyOrder("Column 'day' is null", "2 1", "Column 'day' is null");
  }

  @Test
  void linksAndOverlappingPatternsRepeatNoFile() throws IOException {
    write("in/day=1/a.csv", 1);
    write("in/day=2/a.csv", 2);
    Files.createSymbolicLink(folder.resolve("in/current"), Path.of("day=2"));
    Files.createSymbolicLink(folder.resolve("in/day=1/loop"), Path.of(".."));

    assertThat(prompts("in", "{{id}} {{day}}")).containsExactlyInAnyOrder("1 1", "2 2");
    assertThat(prompts("in/{day=*,day=1/a.csv}", "{{id}} {{day}}"))
        .containsExactlyInAnyOrder("1 1", "2 2");
  }

  private void write(String path, int id) throws IOException {
    Path file = folder.resolve(path);
    Files.createDirectories(file.getParent());
    if (path.endsWith(".csv")) {
      Files.writeString(file, "id,text\n" + id + ",own\n");
    } else if (path.endsWith(".jsonl")) {
      Files.writeString(file, "{\"id\": " + id + ", \"text\": \"own\"}\n");
    } else {
      Files.copy(parquetWith(id), file);
    }
  }

  private Path parquetWith(int id) throws IOException {
    Path all = folder.resolve("parquet");
    if (!Files.exists(all)) {
      TestSpark.session()
          .range(0, 2L * NAMES.size(), 1, 1)
          .selectExpr("id", "'own' AS text", "id AS part")
          .write()
          .partitionBy("part")
          .parquet(all.toString());
    }
    try (Stream<Path> files = Files.list(all.resolve("part=" + id))) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
  }

  private List<String> prompts(String path, String task) {
    Job job = TestJobs.job(folder, "id: id, path: '" + path + "'", "task: '" + task + "'");
    return Scans.prompts(Tasks.open(TestSpark.session(), job), job);
  }
}
