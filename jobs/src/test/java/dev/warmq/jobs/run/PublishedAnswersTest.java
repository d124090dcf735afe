package dev.warmq.jobs.run;

import static dev.warmq.jobs.Scenario.count;
import static dev.warmq.jobs.Scenario.questions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.simulator.Books;
import dev.warmq.jobs.Scenario;
import dev.warmq.jobs.Scenario.Question;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No run destroys an answer, buys one again or takes another server's, unless it is asked to. */
class PublishedAnswersTest {
  private static final RunOptions SAMPLE = new RunOptions(2L, false, false, null, false);

  private Scenario job;
  private Books books;
  private Path out;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    job = new Scenario(folder).input(questions(3, 2));
    books = job.server().books();
    out = folder.resolve("out");
  }

  @AfterEach
  void close() {
    job.close();
  }

  @Test
  void theHistoryHasEachPublishedAnswerOnceForEachRow() throws Exception {
    String first = job.run().summary().runId();
    job.run();
    List<Question> rows = questions(3, 2);
    rows.remove(5);
    rows.add(new Question(-1, "Lease 0", "What of clause 0?"));
    String second = job.input(rows).run().summary().runId();
    job.server().answerWith(prompt -> "{\"answer\": \"new\"}");
    job.set("prompt.version", 2).set("input.keep", List.of("title", "question", "document"));
    String third = job.run().summary().runId();

    List<Row> history = history();
    assertThat(count(history, "run_id")).isEqualTo(Map.of(first, 6L, second, 1L, third, 6L));
    assertThat(history)
        .filteredOn(row -> row.<Long>getAs("id") == 5)
        .singleElement()
        .satisfies(
            row -> assertThat(row.<String>getAs("text")).contains("Lease 2: What of clause 5?"));
    assertThat(count(history, "prompt_version")).isEqualTo(Map.of("1", 7L, "2", 6L));
  }

  @Test
  void resultsFromBeforeTheHistorySeedIt() throws Exception {
    job.set("input.tasks", Map.of("a", "Who?", "b", "When?"))
        .set("prompt.task", "{{task}} {{question}}");
    String first = job.run().summary().runId();
    asTheFirstReleaseLeftIt();

    String second = job.input(questions(3, 3).subList(3, 7)).run().summary().runId();

    assertThat(count(history(), "run_id")).isEqualTo(Map.of(first, 12L, second, 2L));
    assertThat(count(history(), "task")).isEqualTo(Map.of("a", 7L, "b", 7L));
  }

  @Test
  void aSampleLeavesAloneOnlyTheResultsOfAFullRun() throws Exception {
    job.run(SAMPLE);
    job.run(new RunOptions(4L, false, false, null, false));
    assertThat(count(job.results(), "status")).isEqualTo(Map.of("ok", 4L, "pending", 2L));

    job.run();
    Run.Outcome trial = job.set("prompt.version", 2).run(SAMPLE);

    job.assertAllAnswered();
    assertThat(trial.exit()).isEqualTo(Exit.DONE);
    assertThat(trial.results()).isEqualTo(trial.sample()).endsWith("/sample");
    assertThat(count(job.table("sample", Map.of()), "status")).isEqualTo(Map.of("ok", 2L));
    assertThat(history()).hasSize(6);
  }

  @Test
  void aJobOfAnotherNameTakesOverOnlyWhenAsked() throws Exception {
    job.run();
    assertRefused(job.set("name", "other"), "'test'", "--take-over");
    asTheFirstReleaseLeftIt();
    assertRefused(job, "'test'");

    job.run(new RunOptions(null, false, false, null, true));

    assertThat(job.run().exit()).isEqualTo(Exit.DONE);
    assertThat(books.calls()).isEqualTo(6);
  }

  @Test
  void aJournalThatIsGoneOrOldIsRefused() throws Exception {
    job.run(SAMPLE);
    File journal = out.resolve("journal").toFile();
    File copy = job.folder().resolve("copy").toFile();
    FileUtils.copyDirectory(journal, copy);
    String last = job.run().summary().runId();

    FileUtils.deleteDirectory(journal);
    assertRefused(job, "journal is missing");
    FileUtils.copyDirectory(copy, journal);
    assertRefused(job, "lacks the runs from " + last);
    job.assertAllAnswered();
  }

  @Test
  void anotherAddressNeitherTakesTheAnswersNorBuysThemUnasked() throws Exception {
    String url = job.server().baseUrl().toString();
    job.run();

    assertRefused(
        job.set("provider.base_url", url + "/large"), "another path", "identity: 127.0.0.1");
    assertRefused(job.set("provider.base_url", byName(url)), "localhost", "identity: 127.0.0.1");
    job.set("provider.identity", "127.0.0.1").run();
    assertThat(books.calls()).isEqualTo(6);
    job.set("provider.identity", "another").run();
    assertThat(books.calls()).isEqualTo(12);
  }

  @Test
  void replicasCanBeAddedReorderedAndReplacedOneByOne() throws Exception {
    String url = job.server().baseUrl().toString();
    job.run();
    asTheFirstReleaseLeftIt();

    job.set("provider.base_url", List.of(byName(url), url)).run();
    job.set("provider.base_url", byName(url)).input(questions(3, 3)).run();

    assertThat(books.calls()).isEqualTo(9);
    job.assertAllAnswered();
    assertRefused(job.set("provider.base_url", "http://127.0.0.1:1"), "identity: 127.0.0.1");
  }

  @Test
  void anAddressThatNeverAnsweredCanBeCorrected() throws Exception {
    String url = job.server().baseUrl().toString();
    assertThat(job.set("provider.base_url", url + "/typo").run().exit()).isEqualTo(Exit.STOPPED);

    assertThat(job.set("provider.base_url", url).run().exit()).isEqualTo(Exit.DONE);
  }

  private static String byName(String url) {
    return url.replace("127.0.0.1", "localhost");
  }

  private List<Row> history() {
    return job.table("history", Map.of());
  }

  private void assertRefused(Scenario changed, String... words) {
    long calls = books.calls();
    assertThatThrownBy(changed::run)
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll(words);
    assertThat(books.calls()).isEqualTo(calls);
  }

  private void asTheFirstReleaseLeftIt() throws IOException {
    FileUtils.deleteDirectory(out.resolve("history").toFile());
    Path file = out.resolve("journal/manifest.json");
    ObjectNode manifest = (ObjectNode) new JsonMapper().readTree(file.toFile());
    manifest.path("segments").forEach(segment -> ((ObjectNode) segment).remove("answered_runs"));
    Files.writeString(file, manifest.remove(List.of("job", "servers")).toString());
  }
}
