package dev.warmq.jobs.run;

import static dev.warmq.jobs.Scenario.CONCURRENCY;
import static dev.warmq.jobs.Scenario.count;
import static dev.warmq.jobs.Scenario.questions;
import static dev.warmq.jobs.Scenario.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.send.Http;
import dev.warmq.client.simulator.Books;
import dev.warmq.client.simulator.Fault;
import dev.warmq.client.simulator.SimulatedProvider;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each way in which a provider fails gets its own handling. */
@Timeout(300)
class ProviderFailureTest {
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
  void passingFaultsAreRetriedAndEveryAttemptIsRecorded() throws Exception {
    SimulatedProvider server = job.input(questions(4, 5)).server();
    // Each call is struck once at most, so no request can use up its attempts at an answer.
    List<Fault> faults =
        List.of(
            Fault.SERVER_ERROR,
            Fault.GARBLED,
            Fault.OVERLOADED,
            Fault.HTML,
            Fault.DROPPED,
            Fault.NO_ANSWER,
            Fault.NO_USAGE);
    for (int i = 0; i < faults.size(); i++) {
      server.faults().at(faults.get(i), 1 + 2 * i);
    }

    Run.Outcome outcome = job.run();

    assertThat(outcome.exit()).isEqualTo(Exit.DONE);
    job.assertAllAnswered();
    List<Row> calls = job.calls();
    assertThat(server.books().calls()).isEqualTo(26);
    assertThat(count(calls, "outcome"))
        .isEqualTo(Map.of("ok", 20L, "error", 4L, "invalid", 1L, "unknown", 1L));
    assertThat(outcome.summary().unknown().calls()).isEqualTo(3);
    assertThat(sum(calls, "cost_usd")).isLessThan(server.books().bill());
    assertThat(sum(calls, "charged_usd")).isGreaterThan(server.books().bill());
  }

  @Test
  void aFinalFailureIsBoughtAgainOnlyWhenAskedFor() throws Exception {
    List<Question> rows = questions(2, 3);
    rows.add(new Question(10, "Lease 0", "overlong"));
    rows.add(new Question(11, "Lease 0", "forbidden"));
    rows.add(new Question(12, "Lease 1", "garbling"));
    rows.add(new Question(13, "Lease 1", "wordy ".repeat(60)));
    SimulatedProvider server = job.input(rows).server();
    server.faults().tooLongOn("overlong").refuseOn("forbidden").on(Fault.GARBLED, "garbling");

    assertThat(job.run().exit()).isEqualTo(Exit.FAILED_ROWS);
    assertThat(count(job.calls(), "cause"))
        .isEqualTo(
            Map.of("null", 6L, "too_long", 1L, "refused", 1L, "invalid", 4L, "truncated", 1L));
    assertThat(causes())
        .isEqualTo(Map.of(10L, "too_long", 11L, "refused", 12L, "invalid", 13L, "truncated"));

    server.faults().clear();
    assertThat(job.set("max_failed_share", 0.4).run().exit()).isEqualTo(Exit.DONE);
    assertThat(server.books().calls()).isEqualTo(13);

    job.set("prompt.max_output_tokens", 500).run();
    assertThat(causes()).containsOnlyKeys(10L, 11L, 12L);

    job.run(new RunOptions(null, false, true, null, false));
    assertThat(server.books().calls()).isEqualTo(17);
    job.assertAllAnswered();
  }

  @Test
  void aBadKeyStopsAtOnceAndIsShownNowhere() throws Exception {
    String key = "sk-wrong-0123456789-abcdefghij";
    Path keyFile = Files.writeString(job.folder().resolve("key"), key);
    job.input(questions(20, 2)).set("provider.api_key_file", "key").server().requireKey("right");

    Run.Outcome outcome = job.run();

    assertThat(outcome.exit()).isEqualTo(Exit.STOPPED);
    assertThat(outcome.summary().stopReason()).contains("401", "[api key]");
    assertThat(job.server().books().calls()).isBetween(1L, (long) CONCURRENCY);
    assertThat(count(job.results(), "status")).isEqualTo(Map.of("pending", 40L));
    assertThat(job.said() + job.calls() + job.results()).doesNotContain(key);
    assertThat(Scenario.texts(job.folder().resolve("out"), "")).noneMatch(t -> t.contains(key));

    Files.writeString(keyFile, "right");
    job.run();
    job.assertAllAnswered();
  }

  @Test
  void spentCreditStopsAtOnceAndFailsNoRow() throws Exception {
    SimulatedProvider server = job.input(questions(60, 1)).server();
    server.faults().credit(new BigDecimal("0.01"));

    Run.Outcome outcome = job.run();
    assertThat(outcome.exit()).isEqualTo(Exit.STOPPED);
    assertThat(outcome.summary().stopReason()).contains("credit");
    assertThat(outcome.summary().rows().failed()).isZero();
    assertThat(server.books().calls() - server.books().billedCalls()).isBetween(1L, 8L);

    server.faults().clear();
    job.run();
    assertThat(server.books().billedCalls()).isEqualTo(60);
    job.assertAllAnswered();
  }

  @Test
  void twentyRequestsThatFailAlikeStopTheRun() throws Exception {
    job.input(questions(200, 1)).set("prompt.max_output_tokens", 1);

    Run.Outcome outcome = job.run();

    assertThat(outcome.exit()).isEqualTo(Exit.STOPPED);
    assertThat(outcome.summary().stopReason()).contains("failed alike");
    assertThat(job.server().books().calls()).isBetween(20L, 20L + CONCURRENCY);
  }

  @Test
  void quickRejectionsDoNotStopARunWhoseAnswersAreStillOnTheirWay() throws Exception {
    job.traits(Traits.instant().latency(Duration.ofSeconds(1), 1e9, 1e9));
    job.input(someRejected(60, 30)).set("provider.limits.concurrency", 64);

    assertThat(job.run().exit()).isEqualTo(Exit.FAILED_ROWS);
    assertThat(count(job.results(), "status")).isEqualTo(Map.of("failed", 60L, "ok", 30L));
  }

  @Test
  void rowsRejectedOnEarlierNightsDoNotKeepNewOnesFromBeingSent() throws Exception {
    job.input(someRejected(150, 150)).run();

    job.input(someRejected(150, 151)).set("provider.limits.concurrency", 1).run();

    assertThat(count(job.results(), "status")).isEqualTo(Map.of("failed", 150L, "ok", 151L));
  }

  @Test
  void anOutageIsProbedAndFailsNoRow() throws Exception {
    SimulatedProvider server = job.input(questions(200, 1)).server();
    server.atCall(
        10,
        () -> {
          server.faults().outage(true);
          CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS)
              .execute(() -> server.faults().outage(false));
        });

    assertThat(job.run().exit()).isEqualTo(Exit.DONE);

    job.assertAllAnswered();
    Books books = server.books();
    assertThat(books.billedCalls()).isEqualTo(200);
    assertThat(books.calls() - 200).isBetween(1L, 16L + 2 * CONCURRENCY + 4);
  }

  @Test
  void aCallThatTimesOutIsUnknownAndSentAgain() throws Exception {
    job.input(questions(1, 1)).set("provider.timeout", "2s");
    job.server().faults().at(Fault.SLOW, 1).slowBy(Duration.ofMinutes(1));

    job.run();

    job.assertAllAnswered();
    assertThat(count(job.calls(), "outcome")).containsEntry("ok", 1L).containsKey("unknown");
  }

  @Test
  void aReplyOverTheCapFailsItsRowAfterFewCalls() throws Exception {
    String huge = "x".repeat(Http.MAX_REPLY_BYTES);
    job.input(questions(1, 3)).set("prompt.max_output_tokens", 5_000_000);
    job.server()
        .answerWith(prompt -> prompt.text().contains("clause 1") ? huge : Scenario.answer(prompt));

    assertThat(job.run().exit()).isEqualTo(Exit.FAILED_ROWS);

    assertThat(causes()).isEqualTo(Map.of(1L, "malformed"));
    assertThat(job.server().books().calls()).isEqualTo(2 + 4);
    assertThat(sum(job.calls(), "charged_usd")).isGreaterThan(job.server().books().bill());
  }

  @Test
  void anAnswerThatOverflowsTheValidatorFailsAlone() throws Exception {
    job.input(List.of(new Question(0, "A", "Who?"), new Question(1, "B", "long ".repeat(20_000))))
        .set("prompt.schema.properties.answer.pattern", "^(\\w|\\W)*$")
        .set("prompt.max_output_tokens", 100_000);

    assertThat(job.run().exit()).isEqualTo(Exit.FAILED_ROWS);

    assertThat(causes()).isEqualTo(Map.of(1L, "invalid"));
    assertThat(sum(job.calls(), "cost_usd")).isEqualByComparingTo(job.server().books().bill());
  }

  /** The server rejects some questions outright, as a gateway with rules of its own might. */
  private List<Question> someRejected(int rejected, int good) {
    job.server().faults().on(Fault.BAD_REQUEST, "unwelcome");
    List<Question> rows = questions(good, 1);
    for (int i = 1; i <= rejected; i++) {
      rows.add(new Question(-i, "Deed " + i, "unwelcome"));
    }
    return rows;
  }

  private Map<Long, String> causes() {
    return job.results().stream()
        .filter(row -> row.getAs("status").equals("failed"))
        .collect(
            Collectors.toMap(
                row -> row.<Long>getAs("id"), row -> row.<String>getAs("error").split(":")[0]));
  }
}
