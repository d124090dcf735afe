package dev.warmq.jobs.output;

import static dev.warmq.client.call.Failure.Standing.EXHAUSTED;
import static dev.warmq.client.call.Failure.Standing.FINAL;
import static dev.warmq.client.call.Failure.Standing.PENDING;
import static dev.warmq.jobs.journal.TestAttempts.CAP;
import static dev.warmq.jobs.journal.TestAttempts.COST;
import static dev.warmq.jobs.journal.TestAttempts.answer;
import static dev.warmq.jobs.journal.TestAttempts.begin;
import static dev.warmq.jobs.journal.TestAttempts.failure;
import static dev.warmq.jobs.journal.TestAttempts.hash;
import static dev.warmq.jobs.journal.TestAttempts.log;
import static dev.warmq.jobs.journal.TestAttempts.note;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.journal.RunJournal;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.journal.TestAttempts;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Row;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
  @TempDir Path root;
  private OutputFolder folder;
  private Journal journal;
  private RunLock lock;
  private RunJournal run;

  @BeforeEach
  void open() throws IOException {
    folder = OutputFolder.at(root.resolve("my out").toString(), new Configuration(false));
    journal = TestAttempts.journal(folder);
    lock = folder.lock();
    run = begin(journal, lock);
  }

  @AfterEach
  void close() throws IOException {
    lock.close();
  }

  @Test
  void eachRowGetsTheStatusThatItsAttemptsGiveIt() throws IOException {
    log(
        run,
        answer(run, "old", "first"),
        answer(run, "dropped from the input", "gone"),
        failure(run, "resumed", Cause.UNAVAILABLE, EXHAUSTED),
        failure(run, "retried", Cause.REFUSED, FINAL));
    journal.compact(lock);
    run = begin(journal, lock);
    log(
        run,
        answer(run, "old", "second"),
        answer(run, "retried", "at last"),
        failure(run, "resumed", Cause.THROTTLED, PENDING),
        failure(run, "down", Cause.UNAVAILABLE, EXHAUSTED),
        failure(run, "cut", Cause.TRUNCATED, FINAL),
        note(run, "in flight"));
    TestRows rows =
        TestRows.asking("old", "old", "retried", "resumed", "down", "cut", "in flight", "unsent")
            .addUnrendered("document is null", 8L);

    ResultCounts counts = rows.results(journal).publish(lock, run.runId(), null, false);

    assertThat(table("status", "text", "error", "input_tokens", "prefix_hash is null"))
        .containsExactly(
            "ok|first|null|1000|false",
            "ok|first|null|0|false",
            "ok|at last|null|1000|false",
            "pending|null|null|null|false",
            "failed|null|unavailable: no luck|null|false",
            "failed|null|truncated: no luck|null|false",
            "pending|null|null|null|false",
            "pending|null|null|null|true",
            "failed|null|render: document is null|null|true");
    assertThat(counts)
        .isEqualTo(
            new ResultCounts(
                3,
                3,
                3,
                2,
                1,
                COST,
                0,
                List.of(
                    failures("render", "8", "document is null"),
                    failures("truncated", "5", "no luck"),
                    failures("unavailable", "4", "no luck"))));
    Results largerCap = rows.results(journal, Settlement.ofAll(CAP + 1));
    assertThat(largerCap.publish(lock, run.runId(), null, false).pending()).isEqualTo(4);
    Results otherProvider =
        rows.results(journal, new Settlement(CAP, false, "", Set.of("other"), Set.of()));
    assertThat(otherProvider.rows().filter(row -> row.attempt() != null).count()).isZero();
  }

  @Test
  void answersLandOnTheirRowsAndOnlyTheLeastIdCarriesTheUsage() throws IOException {
    Random random = new Random(7);
    List<Long> ids = new ArrayList<>(LongStream.range(-500, 500).boxed().toList());
    Collections.shuffle(ids, random);
    TestRows rows = new TestRows("id long, asked string");
    Map<String, Long> least = new HashMap<>();
    for (long id : ids) {
      String request = "request " + random.nextInt(200);
      rows.add(request, id, UTF8String.fromString(request));
      least.merge(request, id, Math::min);
    }
    log(run, least.keySet().stream().map(key -> answer(run, key, key)).toArray(Attempt[]::new));

    ResultCounts counts = rows.results(journal).publish(lock, run.runId(), null, false);

    assertThat(counts.repeats()).isEqualTo(1000 - least.size());
    List<Row> results = TestRows.read(folder, Tables.RESULTS).collectAsList();
    assertThat(results).extracting(row -> row.getLong(0)).containsExactlyInAnyOrderElementsOf(ids);
    for (Row row : results) {
      String asked = row.getAs("asked");
      assertThat(row.<String>getAs("text")).isEqualTo(asked);
      assertThat(row.<String>getAs("request_hash")).isEqualTo(hash(asked).toString());
      assertThat(row.<BigDecimal>getAs("cost_usd"))
          .isEqualByComparingTo(least.get(asked) == row.getLong(0) ? COST : BigDecimal.ZERO);
    }
  }

  @Test
  void dataIsTypedAndAValueThatDoesNotFitIsNamed() throws IOException {
    String schema =
        """
        {"type": "object", "properties": {"n": {"type": "integer"}, "x": {"type": "number"},
         "a b.c": {"type": "array", "items": {"properties": {"ok": {"type": "boolean"}}}},
         "any": {}}}""";
    Attempt.Ending toolCall =
        new Attempt.Ending(1, 200, null, null, null, null, null, "[{\"name\":\"f\"}]", null, true);
    log(
        run,
        answer(
            run,
            "fits",
            "{\"n\": 1e3, \"x\": 0.1, \"a b.c\": [{\"ok\": true}, null], \"any\": [1.10]}"),
        answer(
            run, "huge", "{\"n\": 9223372036854775808, \"x\": 9007199254740993, \"any\": \"s\"}"),
        answer(run, "absurd", "{\"n\": 1e999999999, \"x\": 1e-999999999}"),
        note(run, "tool").ended(toolCall));

    ResultCounts counts =
        TestRows.asking("fits", "huge", "absurd", "tool")
            .results(journal)
            .publish(lock, run.runId(), schema, false);

    String misfit =
        "misfit: the column type cannot hold the value of n, x, so it is null; see text";
    assertThat(table("status", "to_json(data)", "error"))
        .containsExactly(
            "ok|{\"n\":1000,\"x\":0.1,\"a b.c\":[{\"ok\":true},null],\"any\":\"[1.10]\"}|null",
            "ok|{\"any\":\"\\\"s\\\"\"}|" + misfit,
            "ok|{}|" + misfit,
            "ok|null|null");
    assertThat(counts.misfits()).isEqualTo(2);
  }

  @Test
  void keptColumnsKeepTheirValuesAndMakeWayForOurNames() throws IOException {
    int yearOne = -719_162;
    new TestRows("id long, Text date, input_text timestamp, STATUS string")
        .add("a", 1L, yearOne, 1_500_000L, null)
        .results(journal)
        .publish(lock, run.runId(), null, false);
    assertThat(TestRows.read(folder, Tables.RESULTS).columns())
        .startsWith("id", "input_input_Text", "input_text", "input_STATUS", "status", "text");
    assertThat(table("string(input_input_Text)", "unix_micros(input_text)", "input_STATUS"))
        .containsExactly("0001-01-01|1500000|null");
  }

  @Test
  void emptyTablesStillHaveTheirColumns() throws IOException {
    TestRows.asking().results(journal).publish(lock, run.runId(), null, false);
    Calls.update(journal, lock);
    assertThat(table("status")).isEmpty();
    assertThat(TestRows.read(folder, Tables.CALLS).select("outcome").collectAsList()).isEmpty();
  }

  @Test
  void callsHaveOneRowAnAttempt() throws IOException {
    Calls.update(journal, lock);
    Attempt sent = note(run, "a");
    log(run, sent, answer(sent, "yes"), failure(run, "b", Cause.TOO_LONG, FINAL), note(run, "c"));
    journal.compact(lock);
    Calls.update(journal, lock);
    List<Row> calls =
        TestRows.read(folder, Tables.CALLS)
            .orderBy("started_at")
            .select("outcome", "http_status", "cached_tokens", "cost_usd", "cause", "started_at")
            .collectAsList();
    assertThat(calls.get(0).getTimestamp(5).toInstant()).isEqualTo(sent.startedAt());
    assertThat(calls)
        .extracting(row -> row.mkString("|").replaceAll("\\|[^|]*$", ""))
        .containsExactly(
            "ok|200|800|0.000123456789000000|null",
            "error|400|null|null|too_long",
            "unknown|null|null|null|null");
  }

  @Test
  void aUsersOwnResultsFolderIsRefusedAndLeftAlone() throws IOException {
    folder.write("results/part-00000.snappy.parquet", new byte[] {1});
    assertThatThrownBy(() -> Tables.prepare(folder, lock))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("did not write")
        .hasMessageContaining("part-00000.snappy.parquet");
    TestRows.asking("a").results(journal).publish(lock, run.runId(), null, false);
    assertThat(folder.read("results/part-00000.snappy.parquet")).contains(new byte[] {1});
  }

  private static ResultCounts.Failures failures(String cause, String id, String message) {
    return new ResultCounts.Failures(cause, 1, List.of(new ResultCounts.Example(id, message)));
  }

  private List<String> table(String... columns) {
    return TestRows.read(folder, Tables.RESULTS)
        .orderBy("id")
        .selectExpr(columns)
        .collectAsList()
        .stream()
        .map(row -> row.mkString("|"))
        .toList();
  }
}
