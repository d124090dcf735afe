package dev.warmq.jobs.report;

import static dev.warmq.jobs.report.Figures.count;
import static dev.warmq.jobs.report.Figures.percent;
import static dev.warmq.jobs.report.Figures.usd;

import dev.warmq.jobs.report.page.Bars;
import dev.warmq.jobs.report.page.Bars.Bar;
import dev.warmq.jobs.report.page.Html;
import dev.warmq.jobs.report.page.Page;
import dev.warmq.jobs.report.page.Page.Banner;
import dev.warmq.jobs.report.page.Page.Card;
import dev.warmq.jobs.report.page.Page.Tile;
import dev.warmq.jobs.report.page.Table;
import dev.warmq.jobs.report.page.Tone;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The file {@code report.html}: what a run cost, what caching saved, and what went wrong. */
public final class ReportPage {
  /** The earlier runs that the trend shows, and so the most that are worth reading. */
  public static final int TREND_RUNS = 30;

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("d MMM uuuu, HH:mm 'UTC'", Locale.ENGLISH)
          .withZone(ZoneOffset.UTC);
  private static final Map<String, String> MISS_NOTES =
      Map.of(
          "first_use", "each prefix must be sent once",
          "under_minimum", "too short for this provider's cache",
          "expired", "unused for longer than its lifetime",
          "unexpected", "evicted, not yet written, or on another machine",
          "nothing_shared", "no other call has its prefix",
          "not_reported", "the reply said nothing of the cache");

  private final Summary run;

  private ReportPage(Summary run) {
    this.run = run;
  }

  /** Earlier runs may come in any order. */
  public static String html(Summary run, List<Summary> earlier) {
    ReportPage report = new ReportPage(run);
    return new Page(
            run.job(),
            "%s at %s · prompt version %s · %s · took %s"
                .formatted(
                    run.model(),
                    run.provider(),
                    run.promptVersion(),
                    TIME.format(run.startedAt()),
                    Figures.duration(Duration.between(run.startedAt(), run.endedAt()))),
            run.simulated() ? "Simulated: nothing was paid" : "",
            Remarks.of(run).stream().map(ReportPage::banner).toList(),
            List.of(report.bill(), report.saved(), report.cached(), report.answered()),
            report.cards(earlier))
        .html();
  }

  private static Banner banner(Remarks.Remark remark) {
    Tone tone =
        switch (remark.level()) {
          case NOTE -> Tone.MAIN;
          case WARNING -> Tone.WARN;
          case ERROR -> Tone.BAD;
        };
    return new Banner(tone, remark.label(), remark.text());
  }

  private Tile bill() {
    BigDecimal planned = run.plannedCostUsd();
    String note = count(run.calls(), "call") + (planned == null ? "" : "; planned " + usd(planned));
    return new Tile(Tone.MAIN, "This run's bill", usd(run.costUsd()), note);
  }

  private Tile saved() {
    boolean lost = run.savedUsd().signum() < 0;
    return new Tile(
        lost ? Tone.BAD : Tone.GOOD,
        lost ? "Lost to cache writes" : "Saved by caching",
        usd(run.savedUsd().abs()),
        usd(run.uncachedCostUsd()) + " without caching");
  }

  private Tile cached() {
    Double ceiling = run.ceiling();
    if (ceiling == null) {
      return new Tile(Tone.MUTED, "Cached share", "–", "no tokens were billed");
    }
    boolean low = run.alerts().stream().anyMatch(alert -> alert.kind().startsWith("under_"));
    return new Tile(
        low ? Tone.WARN : Tone.GOOD,
        "Cached share",
        percent(run.cachedShare()),
        "this input allows " + percent(ceiling));
  }

  private Tile answered() {
    Summary.Rows rows = run.rows();
    return new Tile(
        rows.ok() < rows.total() ? Tone.WARN : Tone.GOOD,
        "Rows answered",
        count(rows.ok()),
        "of %s; %s failed, %s pending"
            .formatted(count(rows.total()), count(rows.failed()), count(rows.pending())));
  }

  private List<Card> cards(List<Summary> earlier) {
    List<Card> cards = new ArrayList<>();
    if (!run.failures().isEmpty()) {
      cards.add(failures());
    }
    if (run.calibration().calls() > 0) {
      cards.add(
          Card.of(
              "Cached share over time",
              "The part of prompt tokens that was read from the cache.",
              RunCharts.cachedShare(run)));
      cards.add(Card.of("Spend over time", "From recorded usage.", RunCharts.spend(run)));
      cards.add(costByKind());
      cards.add(misses());
      cards.add(latency());
      cards.add(prefixes());
      cards.addAll(trend(earlier));
    }
    cards.add(rows());
    cards.add(details());
    return cards;
  }

  private Card failures() {
    List<Html> parts = new ArrayList<>();
    for (Summary.Failures failures : run.failures()) {
      parts.add(
          new Table(
                  List.of(words(failures.cause()), count(failures.rows(), "row")),
                  failures.examples().stream().map(it -> List.of(it.row(), it.error())).toList())
              .html());
    }
    return new Card("Failures by cause", "With examples; results/ has every row.", true, parts);
  }

  private Card costByKind() {
    List<Bar> bars = new ArrayList<>();
    for (TokenKind kind : TokenKind.values()) {
      BigDecimal cost = run.costByKind().getOrDefault(Figures.key(kind), BigDecimal.ZERO);
      bars.add(
          new Bar(
              kind == TokenKind.CACHE_READ ? Tone.GOOD : Tone.MAIN,
              kind == TokenKind.INPUT ? "Uncached input" : words(Figures.key(kind)),
              count(kind.count(run.tokens()), "token"),
              cost.doubleValue(),
              usd(cost)));
    }
    return Card.of("Cost by kind of token", "", Bars.of(bars));
  }

  private Card misses() {
    List<Bar> bars =
        run.cache().misses().entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(miss -> missBar(miss.getKey(), miss.getValue()))
            .toList();
    String note =
        "%s of %s missed their prefix."
            .formatted(count(run.missLatency().calls()), count(run.calibration().calls(), "call"));
    return Card.of("Misses by cause", note, Bars.of(bars));
  }

  private static Bar missBar(String cause, long calls) {
    boolean avoidable = cause.equals("expired") || cause.equals("unexpected");
    return new Bar(
        avoidable ? Tone.WARN : Tone.MUTED,
        words(cause),
        MISS_NOTES.getOrDefault(cause, ""),
        calls,
        count(calls));
  }

  private Card latency() {
    Table percentiles =
        new Table(
            List.of("", "Calls", "Median", "95th", "99th"),
            List.of(
                percentiles("Hits", run.hitLatency()), percentiles("Misses", run.missLatency())));
    return Card.of(
        "Latency of hits and misses",
        "The share of each that took this long.",
        RunCharts.latency(run),
        percentiles.html());
  }

  private static List<String> percentiles(String name, Summary.Latency latency) {
    return Stream.concat(
            Stream.of(name, count(latency.calls())),
            Stream.of(latency.p50Ms(), latency.p95Ms(), latency.p99Ms())
                .map(ms -> latency.calls() == 0 ? "–" : Figures.duration(Duration.ofMillis(ms))))
        .toList();
  }

  private Card prefixes() {
    List<Summary.Prefix> prefixes = run.costliestPrefixes();
    String note = "By the start of prefix_hash in results/ and calls/.";
    if (prefixes.isEmpty()) {
      note = "No two calls shared a prefix.";
    } else if (!prefixes.get(0).exact()) {
      note += " There were too many to count each, so these are lower bounds.";
    }
    return Card.of(
        "Costliest prefixes", note, Bars.of(prefixes.stream().map(ReportPage::prefixBar).toList()));
  }

  private static Bar prefixBar(Summary.Prefix prefix) {
    return new Bar(
        Tone.MAIN,
        prefix.prefixHash().substring(0, 12),
        count(prefix.calls(), "call") + ", " + percent(prefix.cachedShare()) + " cached",
        prefix.costUsd().doubleValue(),
        usd(prefix.costUsd()));
  }

  private List<Card> trend(List<Summary> earlier) {
    List<Summary> runs =
        earlier.stream()
            .filter(other -> other.answers() > 0 && other.simulated() == run.simulated())
            .filter(other -> !other.runId().equals(run.runId()))
            .sorted(Comparator.comparing(Summary::runId).reversed())
            .limit(TREND_RUNS)
            .sorted(Comparator.comparing(Summary::runId))
            .collect(Collectors.toCollection(ArrayList::new));
    if (runs.isEmpty()) {
      return List.of();
    }
    runs.add(run);
    String note = "The last " + count(runs.size(), "run") + ", with prompt versions marked.";
    return List.of(
        Card.of("Cached share by run", note, RunCharts.shareTrend(runs)),
        Card.of("Cost by run", note, RunCharts.costTrend(runs)));
  }

  private Card rows() {
    Summary.Rows rows = run.rows();
    String then = "bought then for " + usd(rows.earlierCostUsd());
    return Card.of(
        "Where the answers came from",
        "Reused answers and repeats need no call, and are no cache hits.",
        Bars.of(
            List.of(
                rowBar(Tone.MAIN, "Bought in this run", "", run.answers()),
                rowBar(Tone.GOOD, "Reused from earlier runs", then, rows.answeredEarlier()),
                rowBar(Tone.GOOD, "Repeats", "equal to another row", rows.repeats()),
                rowBar(Tone.BAD, "Failed", "", rows.failed()),
                rowBar(Tone.WARN, "Pending", "", rows.pending()))));
  }

  private static Bar rowBar(Tone tone, String label, String note, long rows) {
    return new Bar(tone, label, rows == 0 ? "" : note, rows, count(rows));
  }

  private Card details() {
    String outcomes =
        run.outcomes().entrySet().stream()
            .filter(outcome -> outcome.getValue() > 0)
            .map(outcome -> count(outcome.getValue()) + " " + outcome.getKey())
            .collect(Collectors.joining(", "));
    String prices =
        run.prices().entrySet().stream()
            .filter(price -> price.getValue() instanceof Number)
            .filter(price -> !price.getKey().endsWith("_factor"))
            .map(
                price ->
                    price.getKey()
                        + " "
                        + new BigDecimal(price.getValue().toString()).toPlainString())
            .collect(Collectors.joining(", "));
    BigDecimal limit = run.budget().limitUsd();
    String budget = limit == null ? "none" : usd(run.budget().spentUsd()) + " of " + usd(limit);
    List<List<String>> facts =
        List.of(
            List.of("Run", run.runId()),
            List.of("Provider", run.identity()),
            List.of("Calls", outcomes.isEmpty() ? "none" : outcomes),
            List.of("Budget", budget),
            List.of("List prices, USD a million tokens", prices));
    return Card.of("This run", "", new Table(List.of(), facts).html());
  }

  /** Turns a key such as {@code first_use} into "First use". */
  private static String words(String key) {
    String words = key.replace('_', ' ');
    return words.isEmpty() ? "" : Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }
}
