package dev.warmq.jobs.compare;

import static dev.warmq.jobs.report.Figures.count;
import static dev.warmq.jobs.report.Figures.percent;
import static dev.warmq.jobs.report.Figures.usd;

import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.report.page.Bars;
import dev.warmq.jobs.report.page.Bars.Bar;
import dev.warmq.jobs.report.page.Page;
import dev.warmq.jobs.report.page.Page.Card;
import dev.warmq.jobs.report.page.Page.Tile;
import dev.warmq.jobs.report.page.Table;
import dev.warmq.jobs.report.page.Tone;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The file {@code compare.html}. */
final class ComparePage {
  private final List<Entry> entries;

  /** What a measure is in. More of a share is better, and less of anything else. */
  private enum Unit {
    USD,
    MILLIS,
    SHARE;

    String figure(double value) {
      return switch (this) {
        case USD -> usd(value);
        case MILLIS -> Sheet.millis((long) value);
        case SHARE -> percent(value);
      };
    }
  }

  /** Something that providers are ranked by. One without a value is left out. */
  private record Measure(Function<Entry, @Nullable Number> value, Unit unit) {}

  private static final Measure UNIT_COST =
      new Measure(Entry::costPerThousandValidRowsUsd, Unit.USD);
  private static final Measure PROJECTED = new Measure(Entry::projectedCostUsd, Unit.USD);
  private static final Measure CACHED = new Measure(Sheet::cachedShare, Unit.SHARE);
  private static final Measure LATENCY =
      new Measure(entry -> entry.latency() == null ? null : entry.latency().p50Ms(), Unit.MILLIS);
  private static final Measure AGREEMENT = new Measure(Entry::agreement, Unit.SHARE);
  private static final Measure ACCURACY = new Measure(Entry::accuracy, Unit.SHARE);

  private record Ranked(Entry entry, double value) {}

  private ComparePage(List<Entry> entries) {
    this.entries = entries;
  }

  static String html(Job job, List<Entry> entries) {
    Sheet sheet = new Sheet(entries);
    ComparePage page = new ComparePage(entries);
    return new Page(
            job.name(),
            sheet.scope() + ", prompt version " + job.prompt().version(),
            sheet.simulated() ? "Simulated" : "",
            sheet.remarks(),
            page.tiles(sheet),
            page.cards(sheet))
        .html();
  }

  private List<Tile> tiles(Sheet sheet) {
    Tile bill =
        new Tile(
            Tone.MAIN,
            "All bills",
            usd(sum(Entry::costUsd)),
            usd(sum(Entry::newCostUsd)) + " of it spent now");
    return Stream.of(
            Optional.of(bill),
            best("Least per 1,000 rows", UNIT_COST),
            best("Best accuracy", ACCURACY)
                .filter(tile -> !sheet.simulated())
                .or(() -> best("Most cached", CACHED)),
            best("Least median latency", LATENCY))
        .flatMap(Optional::stream)
        .toList();
  }

  private List<Card> cards(Sheet sheet) {
    String whole = "Projected to all " + count(entries.get(0).inputRows(), "row") + ".";
    List<Card> cards = new ArrayList<>();
    Stream.of(
            chart(
                "Cost per 1,000 valid rows",
                "Failed calls are paid for too.",
                UNIT_COST,
                Entry::model),
            chart(
                "Bill for the whole input",
                whole,
                PROJECTED,
                entry -> usd(entry.costUsd()) + " so far"),
            chart(
                "Cached share",
                "Prompt tokens read from the cache.",
                CACHED,
                entry -> usd(entry.uncachedCostUsd()) + " without caching"),
            chart("Latency", "The median call.", LATENCY, ComparePage::slowest),
            chart(
                "Accuracy",
                "Rows with the expected answer. A failed row counts as wrong.",
                ACCURACY,
                entry -> "of " + count(entry.gradedRows(), "row")),
            chart(
                "Agreement",
                "Equal answers, on rows that both providers answered.",
                AGREEMENT,
                ComparePage::pairs))
        .flatMap(Optional::stream)
        .forEach(cards::add);
    cards.add(Card.of("All figures", "", new Table(sheet.head(), sheet.lines()).html()).widened());
    return cards;
  }

  private Optional<Tile> best(String label, Measure measure) {
    List<Ranked> ranked = ranked(measure);
    return ranked.stream()
        .findFirst()
        .map(
            first ->
                new Tile(
                    Tone.GOOD,
                    label,
                    measure.unit().figure(first.value()),
                    ranked.stream()
                        .filter(other -> other.value() == first.value())
                        .map(other -> other.entry().provider())
                        .collect(Collectors.joining(", "))));
  }

  private Optional<Card> chart(
      String title, String note, Measure measure, Function<Entry, String> aside) {
    List<Ranked> ranked = ranked(measure);
    List<Bar> bars =
        ranked.stream()
            .map(
                each ->
                    new Bar(
                        each.value() == ranked.get(0).value() ? Tone.GOOD : Tone.MAIN,
                        each.entry().provider(),
                        aside.apply(each.entry()),
                        each.value(),
                        measure.unit().figure(each.value())))
            .toList();
    return bars.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Card.of(title, note, measure.unit() == Unit.SHARE ? Bars.of(bars, 1) : Bars.of(bars)));
  }

  /** The best first. */
  private List<Ranked> ranked(Measure measure) {
    List<Ranked> ranked = new ArrayList<>();
    for (Entry entry : entries) {
      Number value = measure.value().apply(entry);
      if (value != null) {
        ranked.add(new Ranked(entry, value.doubleValue()));
      }
    }
    Comparator<Ranked> rising = Comparator.comparingDouble(Ranked::value);
    ranked.sort(measure.unit() == Unit.SHARE ? rising.reversed() : rising);
    return ranked;
  }

  private BigDecimal sum(Function<Entry, BigDecimal> amount) {
    return entries.stream().map(amount).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static String slowest(Entry entry) {
    Entry.Latency latency = Objects.requireNonNull(entry.latency());
    return "p95 %s, p99 %s".formatted(Sheet.millis(latency.p95Ms()), Sheet.millis(latency.p99Ms()));
  }

  private static String pairs(Entry entry) {
    return entry.agreementWith().entrySet().stream()
        .map(other -> percent(other.getValue()) + " with " + other.getKey())
        .collect(Collectors.joining(", "));
  }
}
