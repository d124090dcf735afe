package dev.warmq.jobs.run;

import static dev.warmq.jobs.Scenario.count;
import static dev.warmq.jobs.Scenario.questions;
import static dev.warmq.jobs.Scenario.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.simulator.Books;
import dev.warmq.client.simulator.Fault;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.Scenario;
import dev.warmq.jobs.Scenario.Question;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a run buys, counted at the server. */
@Timeout(300)
class RunTest {
  private Scenario job;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    job = new Scenario(folder);
  }

  @AfterEach
  void close() {
    job.close();
  }

  @Test
  void reprocessingBuysOnlyNewAndChangedRows() throws Exception {
    List<Question> rows = questions(4, 5);
    rows.add(new Question(100, rows.get(0).title(), rows.get(0).question()));
    Books books = job.input(rows).server().books();

    Run.Outcome first = job.run();
    assertThat(first.exit()).isEqualTo(Exit.DONE);
    assertThat(books.calls()).isEqualTo(20);
    assertThat(first.summary().costUsd()).isEqualByComparingTo(books.bill());
    assertThat(sum(job.results(), "cost_usd")).isEqualByComparingTo(books.bill());

    rows.remove(3);
    rows.set(5, new Question(rows.get(5).id(), "Lease 9", rows.get(5).question()));
    rows.add(new Question(101, "Lease 1", "Who signs?"));
    job.input(rows).set("provider.limits.concurrency", 3).set("prompt.max_output_tokens", 99);
    assertThat(job.run().exit()).isEqualTo(Exit.DONE);
    assertThat(job.run().summary().calls()).isZero();

    assertThat(books.calls()).isEqualTo(22);
    job.assertAllAnswered();
    assertThat(sum(job.calls(), "cost_usd")).isEqualByComparingTo(books.bill());
    assertThat(job.said()).doesNotContain("bought again");
    assertThat(Scenario.texts(job.folder().resolve("out"), ""))
        .noneMatch(file -> file.contains("keeps the premises"));
  }

  @Test
  void aChangedPromptSaysSoBeforeItBuysAgain() throws Exception {
    job.input(questions(2, 3)).run();
    StringBuffer saidBefore = new StringBuffer();
    job.server().atCall(7, () -> saidBefore.append(job.said()));

    job.set("prompt.system", "Be brief.").run();

    assertThat(saidBefore).contains("system", "6 answered rows will be bought again");
    assertThat(job.server().books().calls()).isEqualTo(12);
  }

  @Test
  void theFullRunReusesASample() throws Exception {
    Books books = job.input(questions(6, 4)).server().books();

    assertThat(job.run(new RunOptions(8L, false, false, null, false)).exit()).isEqualTo(Exit.DONE);
    List<Row> bought =
        job.results().stream().filter(row -> row.getAs("status").equals("ok")).toList();
    assertThat(count(bought, "title").values()).containsExactly(4L, 4L);
    assertThat(books.calls()).isEqualTo(8);

    assertThat(job.run().exit()).isEqualTo(Exit.DONE);
    assertThat(books.calls()).isEqualTo(24);
    job.assertAllAnswered();
  }

  @Test
  void simulatedAnswersNeverStandInForRealOnes() throws Exception {
    Books books = job.input(questions(2, 3)).server().books();

    Run.Outcome simulated = job.run(new RunOptions(null, true, false, null, false));
    assertThat(simulated.summary().rows().ok()).isEqualTo(6);
    assertThat(books.calls()).isZero();
    assertThat(job.folder().resolve("out").toFile().list()).containsExactly("simulated");

    job.run();
    assertThat(books.calls()).isEqualTo(6);
    job.assertAllAnswered();
  }

  @Test
  void badInputSendsNothingAndKeepsEarlierResults() throws Exception {
    List<Question> rows = questions(2, 2);
    job.input(rows).run();

    rows.add(new Question(3, "Lease 7", "Who signs?"));
    assertRefused(job.input(rows), "id");
    assertRefused(job.input(List.of()), "allow_empty");
    assertRefused(job.input(questions(3, 3)).set("prompt.task", "{{questoin}}"), "questoin");
    job.set("prompt.task", "{{question}}").set("provider.api_key_env", "WARMQ_NO_SUCH_KEY");
    assertRefused(job, "WARMQ_NO_SUCH_KEY");

    assertThat(job.server().books().calls()).isEqualTo(4);
    assertThat(count(job.results(), "status")).isEqualTo(Map.of("ok", 4L));
  }

  @Test
  void aBudgetCapsARunWithItsResumptionsUntilThePeriodChanges() throws Exception {
    BigDecimal budget = new BigDecimal("0.05");
    job.traits(Traits.instant().latency(Duration.ofMillis(10), 1e9, 1e9));
    Books books = job.input(questions(50, 1)).set("budget_usd", budget).server().books();
    RunOptions monday = new RunOptions(null, false, false, "monday", false);

    Run.Outcome first = job.run(monday);
    long calls = books.calls();
    assertThat(first.exit()).isEqualTo(Exit.STOPPED);
    assertThat(first.summary().stopReason()).contains("budget_usd", "--period");
    assertThat(books.bill()).isBetween(new BigDecimal("0.035"), budget);
    assertThat(count(job.results(), "status"))
        .isEqualTo(Map.of("ok", calls, "pending", 50 - calls));

    assertThat(job.run(monday).exit()).isEqualTo(Exit.STOPPED);
    assertThat(books.calls()).isEqualTo(calls);

    RunOptions tuesday = new RunOptions(null, false, false, "tuesday", false);
    assertThat(job.run(tuesday).exit()).isEqualTo(Exit.DONE);
    assertThat(books.calls()).isEqualTo(50);

    // That run left nothing pending, and its period still has one budget.
    BigDecimal before = job.run(tuesday).summary().budget().spentUsd();
    Run.Outcome more = job.input(questions(120, 1)).run(tuesday);
    assertThat(more.exit()).isEqualTo(Exit.STOPPED);
    assertThat(more.summary().costUsd().add(before)).isBetween(new BigDecimal("0.04"), budget);
    assertThat(job.said()).contains("is too small");
  }

  @Test
  void withoutAPeriodTheBudgetStartsAfreshOnlyOnceNothingWouldBeSentAgain() throws Exception {
    Books books = job.input(questions(3, 1)).set("budget_usd", 1).server().books();
    job.server().faults().on(Fault.NO_ANSWER, "clause 1?");
    job.run();
    job.server().faults().clear();

    assertThat(job.run().summary().budget().spentUsd()).isEqualByComparingTo(books.bill());
    assertThat(job.run().summary().budget().spentUsd()).isZero();
  }

  @Test
  void aRerunWithOnlyKnownFailuresEndsAsTheFirstRunDid() throws Exception {
    job.input(questions(100, 1))
        .set("max_failed_share", 0.5)
        .server()
        .faults()
        .on(Fault.BAD_REQUEST, "1?")
        .on(Fault.NO_ANSWER, "2?")
        .on(Fault.NO_ANSWER, "3?")
        .on(Fault.NO_ANSWER, "4?");

    assertThat(List.of(job.run().exit(), job.run().exit())).containsOnly(Exit.DONE);
    assertThat(count(job.results(), "status")).isEqualTo(Map.of("ok", 60L, "failed", 40L));
  }

  @Test
  void aRowThatWasTooLongIsSentAgainUnderASmallerCap() throws Exception {
    Books books = job.input(questions(2, 1)).server().books();
    job.server().faults().tooLongOn("clause");
    job.run();
    job.server().faults().clear();

    assertThat(job.run().exit()).isEqualTo(Exit.FAILED_ROWS);
    assertThat(books.calls()).isEqualTo(2);
    assertThat(job.set("prompt.max_output_tokens", 32).run().exit()).isEqualTo(Exit.DONE);
  }

  @Test
  void aRetryThatStopsOnItsBudgetSaysSoAndIsNotGivenAnother() throws Exception {
    Books books = job.input(questions(50, 1)).set("max_failed_share", 1).server().books();
    job.server().faults().refuseOn("clause");
    job.run();
    BigDecimal before = books.bill();
    BigDecimal budget = new BigDecimal("0.02");
    job.set("budget_usd", budget);

    for (int attempt = 0; attempt < 2; attempt++) {
      Run.Outcome retry = job.run(new RunOptions(null, false, true, null, false));
      assertThat(books.bill().subtract(before)).isPositive().isLessThanOrEqualTo(budget);
      assertThat(retry.exit()).isEqualTo(Exit.STOPPED);
      assertThat(retry.summary().stopReason()).contains("budget_usd");
    }
  }

  @Test
  void missingAwsCredentialsAreRefusedBeforeAnyCall() throws Exception {
    assumeTrue(
        System.getenv().keySet().stream()
            .noneMatch(name -> name.matches("AWS_(ACCESS|CONTAINER|WEB|PROFILE).*")));
    job.input(questions(1, 1)).set("provider.api", "bedrock");
    job.set("provider.aws_region", "us-east-1");
    String empty = Files.createFile(job.folder().resolve("aws")).toString();
    Map<String, String> nowhere =
        Map.of(
            "aws.disableEc2Metadata",
            "true",
            "aws.configFile",
            empty,
            "aws.sharedCredentialsFile",
            empty);

    nowhere.forEach(System::setProperty);
    try {
      assertRefused(job, "No AWS credentials");
    } finally {
      nowhere.keySet().forEach(System::clearProperty);
    }
  }

  @Test
  void callsWithoutUsageAreNeverFreeAndCannotBreakTheBudget() throws Exception {
    BigDecimal budget = new BigDecimal("0.05");
    job.input(questions(60, 1)).set("budget_usd", budget);
    job.server().faults().share(Fault.DROPPED, 0.3).share(Fault.NO_USAGE, 1);

    assertThat(job.run().exit()).isEqualTo(Exit.STOPPED);
    job.run();

    List<Row> calls = job.calls();
    assertThat(calls).isNotEmpty().allMatch(call -> call.getAs("cost_usd") == null);
    assertThat(sum(calls, "charged_usd")).isBetween(job.server().books().bill(), budget);
  }

  @Test
  void aStopKeepsTheCallsInFlight() throws Exception {
    job.traits(Traits.instant().latency(Duration.ofMillis(50), 1e9, 1e9)).input(questions(10, 4));
    Controls controls = job.controls();
    job.server().atCall(12, () -> controls.stop(new Stop(Stop.Reason.REQUESTED, "Enough.")));

    Run.Outcome stopped = job.run(RunOptions.DEFAULT, controls);
    assertThat(stopped.exit()).isEqualTo(Exit.STOPPED);
    assertThat(stopped.summary().rows().ok())
        .isEqualTo(job.server().books().calls())
        .isLessThan(12 + Scenario.CONCURRENCY);

    job.run();
    assertThat(job.server().books().calls()).isEqualTo(40);
    job.assertAllAnswered();
  }

  @Test
  void aFatalAlertFailsTheCheck() throws Exception {
    job.traits(Traits.instant().neverCaching()).input(questions(3, 20));
    job.set("alerts.under_ceiling", "fail").set("alerts.min_calls", 10);

    assertThat(job.run().exit()).isEqualTo(Exit.CHECK_FAILED);
    job.assertAllAnswered();
  }

  private static void assertRefused(Scenario job, String naming) {
    assertThatThrownBy(job::run).isInstanceOf(ConfigException.class).hasMessageContaining(naming);
  }
}
