package dev.warmq.jobs.report;

import static dev.warmq.jobs.report.Figures.count;
import static dev.warmq.jobs.report.Figures.percent;
import static dev.warmq.jobs.report.Figures.usd;

import dev.warmq.jobs.job.AlertRules;
import dev.warmq.jobs.job.AlertRules.Action;
import dev.warmq.jobs.job.AlertRules.Kind;
import dev.warmq.jobs.lock.JobFingerprint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Judges a finished run against its ceiling, and against the last run that is like it. */
final class Alerts {
  /** A tail that grew by less is noise, however short it was. */
  private static final int LEAST_TAIL_GROWTH = 50;

  private final AlertRules rules;
  private final Summary run;
  private final List<Summary.Alert> raised = new ArrayList<>();

  private Alerts(AlertRules rules, Summary run) {
    this.rules = rules;
    this.run = run;
  }

  static List<Summary.Alert> check(AlertRules rules, Summary run, List<Summary> earlier) {
    Alerts alerts = new Alerts(rules, run);
    if (alerts.isTelling(run)) {
      alerts.checkCeiling();
    }
    if (alerts.isComparable(run)) {
      earlier.stream()
          .filter(other -> other.simulated() == run.simulated() && alerts.isComparable(other))
          .filter(other -> !other.runId().equals(run.runId()))
          .max(Comparator.comparing(Summary::runId))
          .ifPresent(alerts::compareWith);
    }
    return alerts.raised;
  }

  /** The alert for a figure that strayed this far, unless its rule lets it pass. */
  static Optional<Summary.Alert> raise(AlertRules rules, Kind kind, double by, String message) {
    AlertRules.Rule rule = rules.rule(kind);
    return by > rule.tolerance() && rule.action() != Action.IGNORE
        ? Optional.of(new Summary.Alert(kind.key(), message, rule.action() == Action.FAIL))
        : Optional.empty();
  }

  /** A run that stopped has paid for writes that it never got to read. */
  private boolean isTelling(Summary summary) {
    return summary.calibration().calls() >= rules.minCalls() && summary.stopReason() == null;
  }

  /** A sample or a resumption covers only part of the input, which may be unlike the rest. */
  private boolean isComparable(Summary summary) {
    return isTelling(summary) && !summary.resumed() && summary.rows().pending() == 0;
  }

  private void checkCeiling() {
    Double ceiling = run.ceiling();
    if (ceiling != null) {
      judge(
          Kind.UNDER_CEILING,
          ceiling - run.cachedShare(),
          "%s of prompt tokens were cached, where this input allows %s."
              .formatted(percent(run.cachedShare()), percent(ceiling)));
    }
  }

  private void compareWith(Summary previous) {
    String since = " in run " + previous.runId() + "." + changes(previous);
    judge(
        Kind.UNDER_PREVIOUS,
        previous.cachedShare() - run.cachedShare(),
        "The cached share fell to %s, from %s%s"
            .formatted(percent(run.cachedShare()), percent(previous.cachedShare()), since));

    double cost = costPerAnswer(run);
    double costBefore = costPerAnswer(previous);
    judge(
        Kind.COST_PER_ROW,
        Figures.ratio(cost - costBefore, costBefore),
        "1,000 answers cost %s, up from %s%s"
            .formatted(usd(1000 * cost), usd(1000 * costBefore), since));

    double tail = run.cache().tailTokens();
    double tailBefore = previous.cache().tailTokens();
    if (previous.cache().hits() > 0 && tail - tailBefore >= LEAST_TAIL_GROWTH) {
      judge(
          Kind.TAIL,
          (tail - tailBefore) / Math.max(1, tailBefore),
          "A call sends %s tokens after its cached prefix, up from %s%s"
              .formatted(count(Math.round(tail)), count(Math.round(tailBefore)), since));
    }
  }

  /** The likely reason, where there is one. */
  private String changes(Summary previous) {
    List<String> changed = JobFingerprint.changes(previous.regionHashes(), run.regionHashes());

    return changed.isEmpty() ? "" : " Changed since: " + String.join(", ", changed) + ".";
  }

  private void judge(Kind kind, double by, String message) {
    raise(rules, kind, by, message).ifPresent(raised::add);
  }

  static double costPerAnswer(Summary summary) {
    return Figures.ratio(summary.costUsd().doubleValue(), summary.answers());
  }
}
