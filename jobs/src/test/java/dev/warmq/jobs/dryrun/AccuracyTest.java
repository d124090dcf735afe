package dev.warmq.jobs.dryrun;

import static dev.warmq.jobs.dryrun.Trial.AUTOMATIC;
import static dev.warmq.jobs.dryrun.Trial.EXPLICIT;
import static dev.warmq.jobs.dryrun.Trial.rows;
import static dev.warmq.jobs.dryrun.Trial.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warmq.client.simulator.Traits;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * After a sample, a plan is within 10% of the bill, on simulators whose token ratio it is not told.
 */
class AccuracyTest {
  private static final String SCHEMA =
      "schema: {type: object, additionalProperties: false, required: [quotes],"
          + " properties: {quotes: {type: array, items: {type: string}}}}, ";

  @TempDir Path folder;

  @Test
  void questionsOnDocumentsOfManyLengths() throws Exception {
    check(
        "documents",
        EXPLICIT,
        SCHEMA + "context: ['{{document}}'], task: '{{question}}'",
        2.9,
        rows(
            "document string, question string",
            300,
            i -> List.of(text("d" + i % 37, 900 + i % 37 * 250), text("q" + i / 37, 60))));
  }

  @Test
  void oneLongInstructionOnAnAutomaticCache() throws Exception {
    check(
        "instruction",
        AUTOMATIC,
        "task: '%s {{review}}'".formatted(text("rules", 4000)),
        3.3,
        rows("review string", 300, i -> List.of(text("r" + i, 50 + i % 11 * 40))));
  }

  @Test
  void tenantsWithDocumentsOnAnAutomaticCache() throws Exception {
    check(
        "tenants",
        AUTOMATIC,
        SCHEMA + "context: ['{{policy}}', '{{document}}'], task: '{{question}}'",
        4.8,
        rows(
            "policy string, document string, question string",
            300,
            i ->
                List.of(text("p" + i % 5, 3000), text("d" + i % 60, 1500 + i % 60 * 30), "q" + i)));
  }

  @Test
  void retrievedChunksInASharedOrder() throws Exception {
    check(
        "retrieval",
        EXPLICIT,
        SCHEMA + "chunks: {column: chunks, order: shared}, task: '{{question}}'",
        3.1,
        rows(
            Trial.CHUNKS + ", question string",
            300,
            i -> List.of(Trial.chunks(i, i % 10 * 12, 12, 6, 700), text("q" + i, 50))));
  }

  @Test
  void shortFieldsOfWhichFewReachTheMinimum() throws Exception {
    check(
        "table",
        EXPLICIT,
        "fields: {columns: [source, target]}, task: Rate the translation.",
        2.5,
        rows(
            "source string, target string",
            300,
            i -> List.of(text("s" + i % 50, 200 + i % 50 * 35), text("t" + i % 280, 300))));
  }

  private void check(String name, String provider, String prompt, double ratio, Dataset<Row> rows)
      throws Exception {
    Trial trial = Trial.of(folder, provider, prompt, rows);
    Traits traits = Traits.instant().bytesPerToken(ratio);
    trial.run(traits, 40L);
    DryRun plan = trial.plan();
    Trial.Charge charge = trial.run(traits, null);

    double error = plan.expected().costUsd() / charge.usd() - 1;
    System.out.printf("%s: the plan is off by %+.1f%%%n", name, 100 * error);
    assertThat(plan.stats().settled()).isEqualTo(40);
    assertThat(plan.stats().toSend()).isEqualTo(charge.summary().calls());
    assertThat(plan.expected().costUsd()).isCloseTo(charge.usd(), withinPercentage(10));
  }
}
