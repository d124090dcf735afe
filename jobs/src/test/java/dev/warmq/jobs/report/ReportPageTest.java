package dev.warmq.jobs.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.call.Cause;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportPageTest {
  @Test
  void showsTheBillTheSavingAndTheTrendWithItsVersions() {
    SampleRun run = new SampleRun(3).groups(100, 20, 100);
    run.version = "2";
    List<Summary> earlier =
        List.of(
            new SampleRun(2).groups(5, 2, 100).summary(),
            new SampleRun(0).summary(),
            new SampleRun(1).groups(5, 9, 100).summary());

    assertThat(ReportPage.html(run.summary(), earlier))
        .contains("<strong>$7.10</strong>", "<strong>$33.70</strong>", "<strong>94.1%</strong>")
        .contains("bought then for $10.00", "The last 3 runs")
        .containsPattern("x=\"0.0%\"[^>]*>v1<")
        .containsPattern("x=\"100.0%\"[^>]*>v2<")
        .doesNotContain("<script", "http:", "https:");
  }

  @Test
  void drawsRunsOfOneCallOrNone() {
    for (SampleRun run :
        List.of(
            new SampleRun(1),
            new SampleRun(1).unbilled(Cause.FATAL, 401),
            new SampleRun(1).groups(1, 1, 0))) {
      assertThat(ReportPage.html(run.summary(), List.of()))
          .contains("Where the answers came from")
          .doesNotContain("NaN", "Infinity", "null");
    }
  }
}
