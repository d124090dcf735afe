package dev.warmq.jobs.dryrun;

import static dev.warmq.jobs.dryrun.Trial.EXPLICIT;
import static dev.warmq.jobs.dryrun.Trial.rows;
import static dev.warmq.jobs.dryrun.Trial.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.estimate.Estimator;
import dev.warmq.jobs.estimate.TierEstimate;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.report.Summary;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DryRunTest {
  private static final String PROMPT = "context: ['{{document}}'], task: '{{question}}'";

  @TempDir Path folder;

  /** Ten documents of 1,000 tokens, with six questions each. */
  private Trial documents(String more) throws IOException {
    return Trial.of(
        folder,
        EXPLICIT,
        PROMPT + more,
        rows(
            "document string, question string",
            60,
            i -> List.of(text("d" + i % 10, 3999), "q" + (100 + i))));
  }

  @Test
  void pricesTheTreeAndWritesNothing() throws IOException {
    DryRun plan = documents(", max_output_tokens: 10").plan();
    JsonNode json = new JsonMapper().readTree(PlanJson.of(plan));

    double usd = (10_000 * 25 + 50_000 * 1 + 60 * 20 + 600 * 100) / 1e6;
    assertThat(json.get("calls").asLong()).isEqualTo(60);
    assertThat(json.get("cost_usd").asDouble()).isCloseTo(usd, within(1e-6));
    assertThat(json.get("cached_share").asDouble()).isCloseTo(50_000 / 60_060.0, within(1e-6));
    assertThat(PlanText.of(plan))
        .contains("breakpoint after 1,000 tokens", "Ordering gains nothing", "Assumed: 4.0 bytes");
    TierEstimate batch = plan.tiers().get(1);
    // A batch writes long-lived entries, and one read in five misses and writes again.
    double best = (usd + 10_000 * (40 - 25) / 1e6) / 2;
    assertThat(batch.bestCostUsd()).isCloseTo(best, within(1e-6));
    assertThat(batch.costUsd()).isCloseTo(best + 10_000 * (25 - 1) / 1e6 / 2, within(1e-6));
    assertThat(plan.cheapestTier()).isEqualTo(Tier.STANDARD);
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files).as("the folder, and the job's own empty one").hasSize(2);
    }
  }

  @Test
  void countsThePremiumOfWritesThatAnAutomaticCacheMakesUnasked() throws IOException {
    String provider =
        "api: openai-chat, cache: {mode: automatic}, prices: {input: 20, cache_read: 2, cache_write: 25, output: 0}";
    DryRun plan =
        Trial.of(
                folder,
                provider,
                "task: '{{text}}'",
                rows("text string", 10, i -> List.of(text("d" + i, 3999))))
            .plan();

    assertThat(plan.expected().costUsd()).isCloseTo(10_000 * 25 / 1e6, within(1e-6));
    assertThat(plan.uncached().costUsd()).isCloseTo(10_000 * 20 / 1e6, within(1e-6));
  }

  @Test
  void saysWhenTheBudgetCoversTheBillButNotWhatCallsReserve() throws IOException {
    Trial trial = documents(", max_output_tokens: 100000");
    Job job = trial.job();
    for (int budget : new int[] {5, 15}) {
      Job capped =
          new Job(
              job.name(),
              job.input(),
              job.output(),
              job.provider(),
              BigDecimal.valueOf(budget),
              0,
              job.prompt(),
              job.alerts(),
              job.metrics());
      DryRun plan = new Trial(capped, trial.tasks()).plan();

      assertThat(plan.expected().costUsd()).isLessThan(2);
      assertThat(plan.notes())
          .filteredOn(note -> note.contains("is too small"))
          .hasSize(budget == 5 ? 1 : 0);
    }
  }

  @Test
  void aTightLimitSetsTheDurationAndLetsPrefixesExpire() throws IOException {
    Trial usual = documents("");
    Limits slow = new Limits(8, 1L, null, null, false, false, null);
    Job job = usual.job().withProvider(usual.job().provider().withLimits(slow));
    DryRun plan = new Trial(job, usual.tasks()).plan();

    assertThat(plan.expected().duration()).isEqualTo(Duration.ofHours(1));
    assertThat(plan.expected().limit()).isEqualTo("requests_per_minute");
    // Six calls an hour, and entries that live for five minutes.
    assertThat(plan.asArrived().cachedShare() / plan.expected().cachedShare())
        .isCloseTo(1 - Math.exp(-0.5), within(1e-6));
    assertThat(PlanText.of(plan)).doesNotContain("gains nothing");
  }

  @Test
  void learnsFromRunsOfTheSameIdentityByTheirSize() throws Exception {
    Trial trial = documents("");
    Summary tiny = trial.run(Traits.instant().bytesPerToken(2), 1L).summary();
    Summary large = trial.run(Traits.instant().bytesPerToken(5), null).summary();
    Job real = trial.job();
    Job simulated =
        real.withProvider(
            real.provider().withIdentity(SimulatedProvider.identityFor(real.provider())));
    DryRun realPlan = DryRun.of(TestSpark.session(), real, trial.tasks(), null, false, null);

    assertThat(new Estimator(simulated, List.of(large, tiny)).experience().bytesPerToken())
        .isBetween(4.8, 5.0);
    assertThat(new Estimator(real, List.of(large, tiny)).experience().calls()).isZero();
    assertThat(realPlan.stats().toSend()).isEqualTo(60);
    assertThat(PlanText.of(trial.plan())).contains("60 already answered, 0 to send");
  }

  @Test
  void guessesTheAnswersLengthFromTheSchema() throws IOException {
    String schema =
        ", schema: {type: object, additionalProperties: false, required: [a], properties: {a: %s}}";
    Job flag = documents(schema.formatted("{type: boolean}")).job();
    Job list = documents(schema.formatted("{type: array, items: {type: string}}")).job();

    assertThat(new Estimator(flag, List.of()).experience().outputTokens()).isBetween(2.0, 8.0);
    assertThat(new Estimator(list, List.of()).experience().outputTokens()).isBetween(50.0, 100.0);
  }

  @Test
  void showsRowTextShortAndHarmlessAndNamesFailingRows() throws IOException {
    String hostile = "\u001b[2J\u202e%s\r\n" + "long ".repeat(500);
    Trial trial =
        Trial.of(
            folder,
            EXPLICIT,
            PROMPT,
            rows(
                "document string, question string",
                3,
                i -> Arrays.asList(i == 2 ? null : hostile, "q" + i)));
    String shown = PlanText.of(trial.plan());

    assertThat(shown).contains("[2J %s long", "1 row will fail", "'document' is null");
    assertThat(shown.lines()).allMatch(line -> line.matches("[ -~]{0,100}"));
  }

  @Test
  void aSampleIsShownBesideTheWholeInput() throws IOException {
    Trial trial = documents("");
    DryRun plan = DryRun.of(TestSpark.session(), trial.job(), trial.tasks(), 12L, false, null);
    JsonNode json = new JsonMapper().readTree(PlanJson.of(plan));

    assertThat(json.get("calls").asLong()).isEqualTo(12);
    assertThat(json.at("/whole_input/cost_usd").asDouble())
        .isCloseTo(5 * json.get("cost_usd").asDouble(), within(1e-4));
  }
}
