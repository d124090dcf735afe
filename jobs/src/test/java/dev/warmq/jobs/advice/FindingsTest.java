package dev.warmq.jobs.advice;

import static dev.warmq.jobs.dryrun.Trial.AUTOMATIC;
import static dev.warmq.jobs.dryrun.Trial.EXPLICIT;
import static dev.warmq.jobs.dryrun.Trial.rows;
import static dev.warmq.jobs.dryrun.Trial.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warmq.jobs.advice.Finding.Kind;
import dev.warmq.jobs.dryrun.Trial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each fault is found, and making its edit lowers the simulator's bill by what was promised. */
class FindingsTest {
  private static final String GOOD =
      "context: ['{{policy}}', '{{document}}'], task: '{{question}}'";

  @TempDir Path folder;

  /** Two tenants with five documents each, and eight questions on each of those. */
  private static Dataset<Row> tenants() {
    return rows(
        "policy string, document string, question string, seen string",
        80,
        i ->
            List.of(
                text("p" + i % 2, 2500),
                text("d" + i % 10, 4000),
                text("q" + i / 10, 120),
                "2027-01-04 09:%02d:%02d".formatted(i / 60, i % 60)));
  }

  @Test
  void aLayerThatVariesBeforeOneThatRepeats() throws Exception {
    Finding finding =
        holds("context: ['{{document}}', '{{policy}}'], task: '{{question}}'", GOOD, tenants());

    assertThat(finding.kind()).isEqualTo(Kind.VARIES_BEFORE_REPEATS);
    assertThat(finding.edit())
        .contains("\"{{document}}\"", "in prompt.context, after the one with {{policy}}");
  }

  @Test
  void aRepeatedColumnInTheTask() throws Exception {
    Finding finding =
        holds(
            "task: \"Q: {{question}}\\n<doc>\\n{{document}}\\n</doc>\"",
            "context: [\"<doc>\\n{{document}}\\n</doc>\"], task: 'Q: {{question}}'",
            tenants());

    assertThat(finding.kind()).isEqualTo(Kind.REPEATED_IN_TASK);
    assertThat(finding.problem()).contains("10 values", "behind {{question}}");
    assertThat(finding.edit()).contains("\"<doc>\\n{{document}}\\n</doc>\"");
  }

  @Test
  void aTimestampInTheHeaderIsAlsoNamedByARun() throws Exception {
    Trial faulty = trial("system: 'As of {{seen}}', " + GOOD, tenants());
    Finding finding = only(faulty);
    Trial.Charge before = faulty.run();
    Trial.Charge after = trial(GOOD.replace("n}}'", "n}} As of {{seen}}'"), tenants()).run();

    assertThat(finding.kind()).isEqualTo(Kind.ID_OR_TIME_IN_PREFIX);
    assertThat(finding.savesUsd()).isCloseTo(before.usd() - after.usd(), withinPercentage(5));
    assertThat(before.printed()).containsSubsequence(finding.edit(), "Sending 80 requests");
    assertThat(before.summary().notes()).singleElement().asString().contains(finding.edit());
    assertThat(after.summary().notes()).isEmpty();
  }

  @Test
  void lineEndsThatNormalizingRemoves() throws Exception {
    String prompt = "context: ['{{document}}'], task: '{{question}}'";
    Finding finding = holds(prompt, prompt + ", normalize: true", respelled("\n", "\r\n", " \n"));

    assertThat(finding.kind()).isEqualTo(Kind.WHITESPACE);
    assertThat(finding.edit()).isEqualTo("Set prompt.normalize: true.");
  }

  @Test
  void innerWhitespaceMustBeCleanedInTheInput() throws Exception {
    String prompt = "context: ['{{document}}'], task: '{{question}}'";
    Dataset<Row> rows = respelled(" ", "  ", "\t");
    Trial faulty = trial(prompt, rows);
    Finding finding = only(faulty);
    String sql = finding.edit().replaceAll(".* as with |\\.$", "");
    Trial fixed = trial(prompt, rows.selectExpr("id", "question", sql + " as document"));

    assertThat(finding.kind()).isEqualTo(Kind.WHITESPACE);
    assertSaves(finding, faulty, fixed);
  }

  @Test
  void aPrefixJustUnderTheMinimum() throws Exception {
    String prompt = "system: '" + text("rules", 1800) + "%s', task: '{{question}}'";
    Dataset<Row> rows = rows("question string", 80, i -> List.of(text("q" + i, 100)));
    Trial faulty = trial(prompt.formatted(""), rows);
    Finding finding = only(faulty);
    int bytes = Integer.parseInt(finding.edit().replaceAll(".*\\((\\d+) bytes.*", "$1"));

    assertThat(finding.kind()).isEqualTo(Kind.UNDER_MINIMUM);
    assertSaves(finding, faulty, trial(prompt.formatted("x".repeat(bytes)), rows));
  }

  @Test
  void chunksThatASharedOrderHelps() throws Exception {
    String prompt = "chunks: {column: chunks, order: %s}, task: '{{id}}'";
    Dataset<Row> rows = rows(Trial.CHUNKS, 80, i -> List.of(Trial.chunks(i, 0, 14, 4, 2100)));

    assertThat(holds(prompt.formatted("retrieved"), prompt.formatted("shared"), rows).kind())
        .isEqualTo(Kind.SHARED_ORDER_HELPS);
  }

  @Test
  void chunksThatOverlapTooLittle() throws Exception {
    String prompt = "chunks: {column: chunks, order: %s}, task: '{{id}}'";
    Dataset<Row> rows = rows(Trial.CHUNKS, 40, i -> List.of(Trial.chunks(i, 0, 99_999, 4, 2100)));
    Finding canonical = only(trial(prompt.formatted("canonical"), rows));
    Finding shared = only(trial(prompt.formatted("shared"), rows));

    assertThat(List.of(canonical.kind(), shared.kind())).containsOnly(Kind.TOO_LITTLE_OVERLAP);
    assertThat(canonical.edit()).startsWith("Leave");
    assertThat(shared.edit()).contains("order: canonical");
  }

  @Test
  void aFixedOrderOfFieldsIsPreferredToASharedOne() throws Exception {
    Finding finding =
        only(trial("fields: {columns: [question, document, policy]}, task: Answer.", tenants()));

    assertThat(finding.edit())
        .isEqualTo("Set prompt.fields.columns to [policy, document, question].");
  }

  @Test
  void instructionsInTheTaskCostNothingOnlyWhereAPrefixCanEndAnywhere() throws Exception {
    String prompt = "task: '%s {{seen}}'".formatted(text("rules", 3000));

    assertThat(only(trial(prompt, tenants())).edit()).contains("that starts \"rules");
    assertThat(Trial.of(folder, AUTOMATIC, prompt, tenants()).plan().advice().findings()).isEmpty();
  }

  @Test
  void wellLaidOutJobsGetNoFinding() throws Exception {
    Dataset<Row> labelled =
        rows(
            "doc_id string, document string, question string",
            90,
            i ->
                Arrays.asList(
                    "c-" + i % 10,
                    i > 85 ? null : text("d" + i % 10, 4000).replace(" ", "  "),
                    text("q" + i % 80 / 10, 300)));
    String label = "context: ['Contract {{doc_id}}: {{document}}'], task: '{{question}}'";

    assertThat(trial(GOOD, tenants()).plan().advice().findings()).isEmpty();
    assertThat(trial(label, labelled).plan().advice().findings()).isEmpty();
  }

  private static Dataset<Row> respelled(String... gaps) {
    return rows(
        "document string, question string",
        60,
        i -> List.of("Title" + gaps[i % gaps.length] + text("d" + i % 10, 4000), "q" + i));
  }

  private Finding holds(String before, String after, Dataset<Row> rows) throws Exception {
    Trial faulty = trial(before, rows);
    Finding finding = only(faulty);
    assertSaves(finding, faulty, trial(after, rows));
    return finding;
  }

  private static void assertSaves(Finding finding, Trial faulty, Trial fixed) throws Exception {
    assertThat(finding.savesUsd())
        .isCloseTo(faulty.run().usd() - fixed.run().usd(), withinPercentage(10));
  }

  private static Finding only(Trial trial) throws IOException {
    List<Finding> findings = trial.plan().advice().findings();
    assertThat(findings).hasSize(1);
    return findings.get(0);
  }

  private Trial trial(String prompt, Dataset<Row> rows) throws IOException {
    return Trial.of(folder, EXPLICIT, prompt, rows);
  }
}
