package dev.warmq.jobs.report;

import static dev.warmq.jobs.report.Figures.count;
import static dev.warmq.jobs.report.Figures.percent;
import static dev.warmq.jobs.report.Figures.usd;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The few lines that a run ends with on the terminal. */
public final class ClosingText {
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");
  private static final int MOST_CAUSES = 5;

  private final Summary run;
  private final List<String> lines = new ArrayList<>();

  private ClosingText(Summary run) {
    this.run = run;
  }

  /** Ends without a line break. */
  public static String of(Summary run) {
    ClosingText text = new ClosingText(run);
    text.lines.add(
        "%s on %s, in %s%s"
            .formatted(
                run.job(),
                run.model(),
                Figures.duration(Duration.between(run.startedAt(), run.endedAt())),
                run.simulated() ? " (simulated: no model was called, and nothing was paid)" : ""));
    text.addRows();
    text.addBill();
    text.addTrouble();
    return text.lines.stream()
        .map(ClosingText::printable)
        .collect(Collectors.joining(System.lineSeparator()));
  }

  /** Makes text from a provider or a row safe for one line of a terminal. */
  public static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll(" ");
  }

  private void addRows() {
    Summary.Rows rows = run.rows();
    add(
        "Rows",
        "%s of %s answered%s%s"
            .formatted(
                count(rows.ok()),
                count(rows.total()),
                rows.failed() == 0 ? "" : ", " + count(rows.failed()) + " failed",
                rows.pending() == 0 ? "" : ", " + count(rows.pending()) + " pending"));
    if (rows.answeredEarlier() > 0) {
      add(
          "Reused",
          "%s from earlier runs, bought then for %s"
              .formatted(count(rows.answeredEarlier(), "row"), usd(rows.earlierCostUsd())));
    }
    if (rows.repeats() > 0) {
      add("Repeats", count(rows.repeats(), "row") + " equal to another, and sent once");
    }
  }

  private void addBill() {
    if (run.calls() == 0) {
      add(
          "Bill",
          usd(run.costUsd()) + (run.rows().pending() == 0 ? "; nothing was sent" : " so far"));
      return;
    }
    Double ceiling = run.ceiling();
    if (ceiling != null) {
      add(
          "Cached",
          "%s of prompt tokens; this input allows %s"
              .formatted(percent(run.cachedShare()), percent(ceiling)));
    }
    add(
        "Bill",
        "%s%s for %s; %s without caching"
            .formatted(
                usd(run.costUsd()),
                run.simulated() ? " (simulated)" : "",
                count(run.calls(), "call"),
                usd(run.uncachedCostUsd())));
  }

  private void addTrouble() {
    run.failures().stream().limit(MOST_CAUSES).forEach(this::addFailures);
    Remarks.of(run).forEach(remark -> add(remark.label(), remark.text()));
  }

  private void addFailures(Summary.Failures failures) {
    String example =
        failures.examples().stream()
            .findFirst()
            .map(first -> ", such as %s: %s".formatted(first.row(), first.error()))
            .orElse("");
    add("Failed", "%s (%s)%s".formatted(count(failures.rows(), "row"), failures.cause(), example));
  }

  private void add(String label, String text) {
    lines.add("  %-8s %s".formatted(label, text));
  }
}
