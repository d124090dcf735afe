package dev.warmq.jobs.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Miss;
import dev.warmq.client.provider.Usage;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.job.AlertRules;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SummaryTest {
  @Test
  void addsUpRecordedUsageExactly() {
    Summary run = new SampleRun(1).groups(2, 10, 100).unbilled(Cause.THROTTLED, 429).summary();

    assertThat(run.calls()).isEqualTo(21);
    assertThat(run.outcomes()).containsEntry("ok", 20L).containsEntry("throttled", 1L);
    assertThat(run.costByKind().get("input")).isEqualByComparingTo("0.004");
    assertThat(run.costByKind().get("cache_read")).isEqualByComparingTo("0.036");
    assertThat(run.costByKind().get("cache_write")).isEqualByComparingTo("0.05");
    assertThat(run.costByKind().get("output")).isEqualByComparingTo("0.004");
    assertThat(run.costUsd()).isEqualByComparingTo("0.094");
    assertThat(run.uncachedCostUsd()).isEqualByComparingTo("0.408");
    assertThat(run.cachedShare()).isEqualTo(180_000.0 / 202_000);
    assertThat(run.cache()).isEqualTo(new Summary.Cache(true, 18, Map.of("first_use", 2L), 100));
    assertThat(run.calibration()).isEqualTo(new Summary.Calibration(20, 808_000, 4, 20, 20, 20));
  }

  @Test
  void countsWhatMayHaveBeenBilledApartFromTheBill() {
    Summary run =
        new SampleRun(1)
            .add(0, 100, null)
            .unbilled(Cause.LOST, null)
            .unbilled(Cause.MALFORMED, 200)
            .unbilled(Cause.UNAVAILABLE, 503)
            .summary();

    assertThat(run.costUsd()).isZero();
    assertThat(run.unknown()).isEqualTo(new Summary.Unknown(3, new BigDecimal(3)));
    assertThat(ClosingText.of(run)).contains("3 calls gave no usage, and may add up to $3.00");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 40})
  void sumsUpAlikeOnSparkForAnyPartitioning(int partitions) {
    SampleRun run = new SampleRun(1).groups(60, 9, 50).unbilled(Cause.LOST, null);
    Summary expected = run.summary();
    Collections.shuffle(run.attempts, new Random(partitions));
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(TestSpark.session().sparkContext());

    RunTotals totals = RunTotals.of(spark.parallelize(run.attempts, partitions));

    assertThat(run.summary(AlertRules.DEFAULT, totals)).isEqualTo(expected);
  }

  @Test
  void staysSmallAndStillFindsTheCostliestPrefix() {
    SampleRun sample = new SampleRun(1).groups(20_000, 1, 0);
    sample.answer(12_345, Usage.of(900_000, 0, 0, 1), Miss.UNEXPECTED);
    Collections.shuffle(sample.attempts, new Random(1));

    Summary run = sample.summary();

    assertThat(SummaryJson.write(run).length).isLessThan(30_000);
    assertThat(run.timeline().stream().mapToLong(Summary.Interval::calls).sum()).isEqualTo(20_001);
    Summary.Prefix costliest = run.costliestPrefixes().get(0);
    assertThat(costliest.prefixHash()).isEqualTo(SampleRun.prefix(12_345).toString());
    assertThat(costliest.exact()).isFalse();
    assertThat(run.missLatency().p50Ms()).isCloseTo(2400, withinPercentage(3));
  }

  @Test
  void readsBackWhatItWroteAndIgnoresUnknownKeys() throws IOException {
    Summary run = new SampleRun(1).groups(3, 5, 10).summary();
    String json = new String(SummaryJson.write(run), UTF_8);

    JsonNode tree = new ObjectMapper().readTree(json);
    assertThat(tree.get("calls").asLong()).isEqualTo(15);
    assertThat(tree.get("cost_usd").asDouble()).isEqualTo(run.costUsd().doubleValue());
    assertThat(tree.get("cached_share").asDouble()).isEqualTo(run.cachedShare());
    Summary read = SummaryJson.read(("{\"new\": [1]," + json.substring(1)).getBytes(UTF_8)).get();
    assertThat(read.calibration()).isEqualTo(run.calibration());
    assertThat(SummaryJson.write(read)).asString(UTF_8).isEqualTo(json);
  }

  @Test
  void passesOverADamagedFile() {
    String json = new String(SummaryJson.write(new SampleRun(1).summary()), UTF_8);

    assertThat(
            List.of(
                "",
                "null",
                "[]",
                "{\"format_version\": 1}",
                json.substring(0, json.length() / 2),
                json.replace("\"format_version\" : 1", "\"format_version\" : 2"),
                json.replace("\"started_at\" : \"", "\"started_at\" : \"x")))
        .allSatisfy(text -> assertThat(SummaryJson.read(text.getBytes(UTF_8))).isEmpty());
  }

  @Test
  void closesWithTheBillAndKeepsControlCharactersOffTheTerminal() {
    SampleRun run = new SampleRun(1).groups(2, 10, 100);
    run.simulated = true;
    run.stopReason = "bad\u001b[2J\u009bkey\r\nRows";
    run.failures.add(
        new Summary.Failures("refused", 2, List.of(new Summary.Example("r\u0007", "no"))));

    assertThat(ClosingText.of(run.summary()).lines())
        .containsExactly(
            "terms on some-model, in 4.8 s (simulated: no model was called, and nothing was paid)",
            "  Rows     150 of 152 answered, 2 failed",
            "  Reused   100 rows from earlier runs, bought then for $10.00",
            "  Repeats  30 rows equal to another, and sent once",
            "  Cached   89.1% of prompt tokens; this input allows 90.0%",
            "  Bill     $0.094 (simulated) for 20 calls; $0.41 without caching",
            "  Failed   2 rows (refused), such as r : no",
            "  Stopped  bad [2J key Rows");
  }

  @Test
  void tellsAProviderThatNeverCachedFromOneThatNeverSaid() {
    Usage silent = new Usage(5000, 0, 0, 0, 10, 0, false, null, null);
    Usage cold = Usage.of(5000, 0, 0, 10);

    assertThat(ClosingText.of(new SampleRun(1).answer(0, silent, null).summary()))
        .contains("never reported");
    assertThat(ClosingText.of(new SampleRun(1).answer(0, cold, Miss.UNEXPECTED).summary()))
        .contains("never read from its cache");
    assertThat(ClosingText.of(new SampleRun(1).answer(0, cold, Miss.FIRST_USE).summary()))
        .doesNotContain("never");
  }
}
