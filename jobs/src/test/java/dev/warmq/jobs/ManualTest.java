package dev.warmq.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the manual's examples as a reader would copy them. */
class ManualTest {
  private static final Pattern YAML = Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL);
  private static final Pattern LINK = Pattern.compile("]\\(([\\w./-]+)(#[\\w-]+)?\\)");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/job-file.md"})
  void aPagesJobRunsWithTheManualsProviderAndAlerts(String page) throws Exception {
    TestSpark.session()
        .sql("SELECT id, 'd' doc_id, 'A contract.' document, 'Why ' || id question FROM range(3)")
        .write()
        .parquet(folder.resolve("contracts.parquet").toString());
    Files.writeString(folder.resolve("provider.yaml"), examples("docs/providers.md").get(0));
    String yaml = examples(page).get(0) + examples("docs/monitoring.md").get(0);
    Path job = Files.writeString(folder.resolve("job.yaml"), yaml);

    Warmq.Result result = Warmq.fromFile(job.toString()).simulate().run(TestSpark.session());

    assertThat(result.exitCode()).isZero();
    assertThat(result.results().where("status = 'ok' AND data IS NOT NULL").count()).isEqualTo(3);
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      List<Path> pages =
          Stream.concat(Stream.of(Path.of("../README.md")), docs)
              .filter(page -> page.toString().endsWith(".md"))
              .toList();
      for (Path page : pages) {
        assertThat(LINK.matcher(Files.readString(page)).results())
            .allSatisfy(link -> assertThat(page.resolveSibling(link.group(1))).exists());
      }
    }
  }

  private static List<String> examples(String page) throws IOException {
    return YAML.matcher(Files.readString(Path.of("..", page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
