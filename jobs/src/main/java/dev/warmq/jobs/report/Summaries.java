package dev.warmq.jobs.report;

import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Provider;
import dev.warmq.jobs.job.AlertRules;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Puts a {@link Summary} together. */
public final class Summaries {
  private static final int MOST_EXAMPLES = 5;
  private static final int LONGEST_ID = 100;
  private static final int LONGEST_ERROR = 400;

  private Summaries() {}

  /** Sums up a run, and judges it by the rules against earlier runs, given in any order. */
  public static Summary of(
      RunFacts facts, RunTotals totals, AlertRules rules, List<Summary> earlier) {
    List<Summary.Alert> alerts = new ArrayList<>(facts.raised());
    alerts.addAll(Alerts.check(rules, of(facts, totals, List.of()), earlier));
    return of(facts, totals, alerts);
  }

  private static Summary of(RunFacts facts, RunTotals totals, List<Summary.Alert> alerts) {
    Provider provider = facts.subject().provider();
    Summary.Calibration calibration = totals.calibration();
    double bytesPerToken = calibration.bytesPerToken();
    return new Summary(
        Summary.FORMAT_VERSION,
        facts.subject().job(),
        facts.runId(),
        provider.name(),
        provider.model(),
        provider.identity(),
        facts.subject().promptVersion(),
        facts.subject().simulated(),
        facts.startedAt(),
        facts.endedAt(),
        totals.calls(),
        totals.cost(),
        totals.cachedShare(),
        bytesPerToken > 0 ? facts.ceiling().applyAsDouble(bytesPerToken) : null,
        totals.uncachedCost(),
        facts.plannedCostUsd(),
        facts.resumed(),
        facts.stopReason(),
        facts.rows(),
        facts.budget(),
        totals.unknown(),
        totals.outcomes(),
        totals.tokens(),
        costByKind(totals, provider.prices()),
        totals.cache(),
        calibration,
        List.copyOf(alerts),
        facts.failures().stream().map(Summaries::shortened).toList(),
        List.copyOf(facts.notes()),
        SummaryJson.readObject(provider.pricesJson().toString()),
        new TreeMap<>(facts.regionHashes()),
        totals.hitLatency(),
        totals.missLatency(),
        totals.costliestPrefixes(),
        totals.timeline());
  }

  /** The bill differs from list prices where a tier applies or the provider states the cost. */
  private static Map<String, BigDecimal> costByKind(RunTotals totals, Prices prices) {
    Summary.Tokens tokens = totals.tokens();
    BigDecimal list =
        Arrays.stream(TokenKind.values())
            .map(kind -> kind.listCost(tokens, prices))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    BigDecimal scale =
        list.signum() == 0 ? BigDecimal.ZERO : totals.cost().divide(list, MathContext.DECIMAL32);
    Map<String, BigDecimal> costs = new LinkedHashMap<>();
    for (TokenKind kind : TokenKind.values()) {
      costs.put(Figures.key(kind), kind.listCost(tokens, prices).multiply(scale));
    }
    return costs;
  }

  private static Summary.Failures shortened(Summary.Failures failures) {
    return new Summary.Failures(
        failures.cause(),
        failures.rows(),
        failures.examples().stream()
            .limit(MOST_EXAMPLES)
            .map(
                it ->
                    new Summary.Example(
                        shortened(it.row(), LONGEST_ID), shortened(it.error(), LONGEST_ERROR)))
            .toList());
  }

  public static String shortened(String text, int most) {
    return text.codePointCount(0, text.length()) <= most
        ? text
        : text.substring(0, text.offsetByCodePoints(0, most)) + "...";
  }
}
