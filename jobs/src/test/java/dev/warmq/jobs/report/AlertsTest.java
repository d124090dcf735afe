package dev.warmq.jobs.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.job.AlertRules;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class AlertsTest {
  private final Summary usual = new SampleRun(1).groups(20, 20, 100).summary();

  @Test
  void saysNothingOfAUsualRun() {
    assertThat(new SampleRun(2).groups(25, 18, 120).summary(usual).alerts()).isEmpty();
  }

  @Test
  void namesTheChangedRegionWhenTheCacheStopsWorking() {
    SampleRun run = broken();
    run.systemHash = "b";

    Summary summary = run.summary(usual);

    assertThat(kinds(summary)).containsExactly("under_ceiling", "under_previous", "cost_per_row");
    assertThat(summary.alerts().get(1).message())
        .contains("49.5%", "94.1%", "Changed since: prompt.system.");
    assertThat(summary.failedCheck()).isFalse();
  }

  @Test
  void noticesAGrowingTail() {
    assertThat(kinds(new SampleRun(2).groups(20, 20, 400).summary(usual))).containsExactly("tail");
  }

  @Test
  void followsTheJobsRules() {
    AlertRules rules =
        rules(
            """
            under_ceiling: ignore
            under_previous: {tolerance: 0.6}
            cost_per_row: fail
            """);
    SampleRun run = broken();

    Summary summary = run.summary(rules, run.totals(), usual);

    assertThat(kinds(summary)).containsExactly("cost_per_row");
    assertThat(summary.failedCheck()).isTrue();
  }

  @Test
  void judgesNoTinyOrStoppedRun() {
    assertThat(new SampleRun(2).groups(99, 2, 100).summary(usual).alerts()).isEmpty();
    assertThat(brokenAnd(run -> run.stopReason = "budget")).isEmpty();
  }

  @Test
  void comparesNoResumptionSampleOrSimulationWithAWholeRealRun() {
    assertThat(brokenAnd(run -> run.resumed = true)).containsExactly("under_ceiling");
    assertThat(brokenAnd(run -> run.pending = 5)).containsExactly("under_ceiling");
    assertThat(brokenAnd(run -> run.simulated = true)).containsExactly("under_ceiling");
  }

  @Test
  void comparesWithTheLastRunThatIsLargeEnough() {
    Summary older = new SampleRun(0).groups(200, 2, 100).summary();
    Summary tiny = new SampleRun(2).groups(2, 2, 100).summary();

    assertThat(kinds(broken().summary(tiny, usual, older))).contains("under_previous");
  }

  @Test
  void refusesRulesThatCouldNeverFire() {
    assertThatThrownBy(() -> rules("under_ceiling: {tolerance: 20}"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("write 0.2");
    assertThatThrownBy(() -> rules("cost_per_rows: fail")).hasMessageContaining("cost_per_row?");
  }

  private List<String> brokenAnd(Consumer<SampleRun> change) {
    SampleRun run = broken();
    change.accept(run);
    return kinds(run.summary(usual));
  }

  private static SampleRun broken() {
    return new SampleRun(3).groups(200, 2, 100);
  }

  private static AlertRules rules(String yaml) {
    return AlertRules.parse(SampleRun.settings(yaml));
  }

  private static List<String> kinds(Summary summary) {
    return summary.alerts().stream().map(Summary.Alert::kind).toList();
  }
}
