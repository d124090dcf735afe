package dev.warmq.jobs.compare;

import static dev.warmq.jobs.report.Figures.count;
import static dev.warmq.jobs.report.Figures.percent;
import static dev.warmq.jobs.report.Figures.usd;

import dev.warmq.jobs.report.Figures;
import dev.warmq.jobs.report.page.Page.Banner;
import dev.warmq.jobs.report.page.Tone;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the terminal and the page both say. */
record Sheet(List<Entry> entries) {
  private static final String NONE = "-";
  private static final int BOOKS_DECIMALS = 4;

  /** A measure's name, then its value for each provider. */
  static <T> List<String> line(String name, List<T> providers, Function<T, @Nullable String> cell) {
    Stream<String> cells = providers.stream().map(cell).map(text -> text == null ? NONE : text);
    return Stream.concat(Stream.of(name), cells).toList();
  }

  static String millis(long latencyMs) {
    return Figures.duration(Duration.ofMillis(latencyMs));
  }

  static @Nullable Double cachedShare(Entry entry) {
    return entry.tokens().input() == 0 ? null : entry.cachedShare();
  }

  boolean simulated() {
    return entries.get(0).simulated();
  }

  String scope() {
    Entry first = entries.get(0);
    long compared = first.rows().total();
    return "%s%s on %s"
        .formatted(
            compared < first.inputRows() ? "A sample of " + count(compared) + " of " : "",
            count(first.inputRows(), "row"),
            count(entries.size(), "provider"));
  }

  List<String> head() {
    return line("", entries, Entry::provider);
  }

  /** A measure that no provider has is left out. */
  List<List<String>> lines() {
    return Stream.of(
            line("Model", entries, Entry::model),
            line("Valid rows", entries, entry -> count(entry.rows().ok())),
            line("Reused rows", entries, entry -> ifAny(entry.rows().reused())),
            line("Failed rows", entries, entry -> count(entry.rows().failed())),
            line("Pending rows", entries, entry -> ifAny(entry.rows().pending())),
            line("Bill", entries, entry -> usd(entry.costUsd())),
            money("Per 1,000 valid rows", Entry::costPerThousandValidRowsUsd),
            money("Whole input", Entry::projectedCostUsd),
            line("Spent now", entries, entry -> spent(entry.newCostUsd())),
            line("Simulator's books", entries, entry -> spent(entry.simulatorBillUsd())),
            share("Cached", Sheet::cachedShare),
            latency("Latency p50", Entry.Latency::p50Ms),
            latency("Latency p95", Entry.Latency::p95Ms),
            latency("Latency p99", Entry.Latency::p99Ms),
            share("Agreement", Entry::agreement),
            share("Accuracy", Entry::accuracy))
        .filter(line -> !line.stream().skip(1).allMatch(NONE::equals))
        .toList();
  }

  List<Banner> remarks() {
    List<Banner> remarks = new ArrayList<>();
    if (simulated()) {
      remarks.add(
          new Banner(
              Tone.WARN,
              "Note",
              "Nothing was paid. The answers and latencies are made up, so only the bills and"
                  + " cached shares say anything about these providers."));
    }
    for (Entry entry : entries) {
      String who = entry.provider() + ": ";
      if (entry.stopReason() != null) {
        remarks.add(new Banner(Tone.BAD, "Stopped", who + entry.stopReason()));
      }
      if (!entry.failures().isEmpty()) {
        remarks.add(new Banner(Tone.WARN, "Failed", who + failures(entry)));
      }
      if (entry.unknown().calls() > 0) {
        String text =
            "%s gave no usage, and may add up to %s to the bill."
                .formatted(
                    count(entry.unknown().calls(), "call"), usd(entry.unknown().worstCaseUsd()));
        remarks.add(new Banner(Tone.WARN, "Unknown", who + text));
      }
      entry
          .alerts()
          .forEach(alert -> remarks.add(new Banner(Tone.BAD, "Alert", who + alert.message())));
    }
    if (entries.stream().anyMatch(entry -> entry.unclearRows() > 0)) {
      remarks.add(
          new Banner(
              Tone.WARN,
              "Accuracy",
              "input.expected holds single values, and the answers have several fields. Name the"
                  + " column like the field to check, or put whole answers in it, and compare"
                  + " again: that buys nothing."));
    }
    return remarks;
  }

  /** Simulated amounts get more digits, so that they can be held against the books. */
  private @Nullable String spent(@Nullable BigDecimal amount) {
    if (amount == null) {
      return null;
    }
    return simulated()
        ? String.format(Locale.ROOT, "$%,." + BOOKS_DECIMALS + "f", amount)
        : usd(amount);
  }

  private List<String> money(String name, Function<Entry, @Nullable BigDecimal> amount) {
    return line(name, entries, amount.andThen(usd -> usd == null ? null : usd(usd)));
  }

  private List<String> share(String name, Function<Entry, @Nullable Double> share) {
    return line(name, entries, share.andThen(part -> part == null ? null : percent(part)));
  }

  private List<String> latency(String name, Function<Entry.Latency, Long> percentile) {
    return line(
        name,
        entries,
        entry -> entry.latency() == null ? null : millis(percentile.apply(entry.latency())));
  }

  private static @Nullable String ifAny(long rows) {
    return rows == 0 ? null : count(rows);
  }

  private static String failures(Entry entry) {
    return entry.failures().entrySet().stream()
        .map(cause -> "%s (%s)".formatted(count(cause.getValue(), "row"), cause.getKey()))
        .collect(Collectors.joining(", "));
  }
}
