package dev.warmq.jobs.report;

import static dev.warmq.jobs.report.Figures.count;
import static dev.warmq.jobs.report.Figures.percent;
import static dev.warmq.jobs.report.Figures.usd;

import dev.warmq.jobs.report.page.Axis;
import dev.warmq.jobs.report.page.Axis.Tick;
import dev.warmq.jobs.report.page.Html;
import dev.warmq.jobs.report.page.Plot;
import dev.warmq.jobs.report.page.Plot.Line;
import dev.warmq.jobs.report.page.Plot.Point;
import dev.warmq.jobs.report.page.Plot.Style;
import dev.warmq.jobs.report.page.Tone;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The line charts of a report. Each needs a call with usage in every run that it shows. */
final class RunCharts {
  private static final Axis SHARES = Axis.inSteps(0.25, 4, RunCharts::wholePercent);
  private static final DateTimeFormatter DAY =
      DateTimeFormatter.ofPattern("d MMM", Locale.ENGLISH).withZone(ZoneOffset.UTC);
  private static final Map<TimeUnit, String> TIME_UNITS =
      Map.of(
          TimeUnit.MILLISECONDS,
          " ms",
          TimeUnit.SECONDS,
          " s",
          TimeUnit.MINUTES,
          " min",
          TimeUnit.HOURS,
          " h");
  private static final int LONGEST_MARKER = 10;

  private RunCharts() {}

  static Html cachedShare(Summary run) {
    List<Point> shares = new ArrayList<>();
    for (Summary.Interval interval : run.timeline()) {
      double share = Figures.ratio(interval.cachedTokens(), interval.inputTokens());
      shares.add(new Point(since(run, interval.from()), share));
      shares.add(new Point(since(run, interval.to()), share));
    }
    Axis time = time(run);
    List<Line> lines = new ArrayList<>();
    lines.add(new Line(Tone.GOOD, Style.AREA, "Cached", shares));
    Double ceiling = run.ceiling();
    if (ceiling != null) {
      List<Point> level = List.of(new Point(0, ceiling), new Point(time.to(), ceiling));
      lines.add(new Line(Tone.MUTED, Style.DASHED, "Ceiling, " + percent(ceiling), level));
    }
    return new Plot("Cached share over time", time, SHARES, lines, List.of()).html();
  }

  static Html spend(Summary run) {
    List<Line> lines =
        List.of(
            new Line(Tone.MAIN, Style.AREA, "Bill", running(run, Summary.Interval::costUsd)),
            new Line(
                Tone.MUTED,
                Style.DASHED,
                "Without caching",
                running(run, Summary.Interval::uncachedCostUsd)));
    double most = run.costUsd().max(run.uncachedCostUsd()).doubleValue();
    return new Plot("Spend over time", time(run), dollars(most), lines, List.of()).html();
  }

  static Html latency(Summary run) {
    List<Line> lines =
        Stream.of(
                new Line(Tone.GOOD, Style.AREA, "Hits", spread(run.hitLatency())),
                new Line(Tone.WARN, Style.AREA, "Misses", spread(run.missLatency())))
            .filter(line -> !line.points().isEmpty())
            .toList();
    List<Point> points = lines.stream().flatMap(line -> line.points().stream()).toList();
    DoubleSummaryStatistics range = points.stream().mapToDouble(Point::x).summaryStatistics();
    Axis shares =
        Axis.upTo(points.stream().mapToDouble(Point::y).max().orElse(1), RunCharts::wholePercent);
    return new Plot("Latency of hits and misses", logTime(range), shares, lines, List.of()).html();
  }

  static Html shareTrend(List<Summary> runs) {
    return trend(runs, Tone.GOOD, "Cached share", SHARES, Summary::cachedShare);
  }

  static Html costTrend(List<Summary> runs) {
    ToDoubleFunction<Summary> cost = run -> 1000 * Alerts.costPerAnswer(run);
    Axis dollars = dollars(runs.stream().mapToDouble(cost).max().orElse(0));
    return trend(runs, Tone.MAIN, "Cost of 1,000 answers", dollars, cost);
  }

  private static Html trend(
      List<Summary> runs, Tone tone, String name, Axis y, ToDoubleFunction<Summary> figure) {
    List<Point> points = new ArrayList<>();
    List<Tick> versions = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      Summary run = runs.get(i);
      String version = run.promptVersion();
      String hint =
          "%s, prompt version %s: %s for %s, %s cached"
              .formatted(
                  run.runId(),
                  version,
                  usd(run.costUsd()),
                  count(run.answers(), "answer"),
                  percent(run.cachedShare()));
      points.add(new Point(i, figure.applyAsDouble(run), hint));
      if (i == 0 || !version.equals(runs.get(i - 1).promptVersion())) {
        versions.add(new Tick(i, "v" + Summaries.shortened(version, LONGEST_MARKER)));
      }
    }
    int last = runs.size() - 1;
    List<Tick> days =
        IntStream.of(0, last / 2, last)
            .distinct()
            .mapToObj(
                i -> new Tick(i, i == last ? "this run" : DAY.format(runs.get(i).startedAt())))
            .toList();
    List<Line> lines = List.of(new Line(tone, Style.DOTTED, name, points));
    return new Plot(name + " by run", new Axis(0, last, days), y, lines, versions).html();
  }

  private static List<Point> running(Summary run, Function<Summary.Interval, BigDecimal> cost) {
    List<Point> points = new ArrayList<>();
    double total = 0;
    for (Summary.Interval interval : run.timeline()) {
      points.add(new Point(since(run, interval.from()), total));
      total += cost.apply(interval).doubleValue();
      points.add(new Point(since(run, interval.to()), total));
    }
    return points;
  }

  /** A histogram over the logarithm of the latency, in shares of its own calls. */
  private static List<Point> spread(Summary.Latency latency) {
    List<Point> points = new ArrayList<>();
    double previous = 0;
    for (Summary.Bin bin : latency.bins()) {
      double to = Math.log10(bin.upToMs() + 1.0);
      double from = Math.max(previous, to - Math.log10(Distribution.BIN_GROWTH));
      double share = Figures.ratio(bin.calls(), latency.calls());
      // Bins end at whole milliseconds, so neighbours touch only roughly.
      if (points.isEmpty() || from - previous > Math.log10(Distribution.BIN_GROWTH) / 2) {
        points.add(new Point(from, 0));
      } else {
        points.remove(points.size() - 1);
        from = previous;
      }
      points.addAll(List.of(new Point(from, share), new Point(to, share), new Point(to, 0)));
      previous = to;
    }
    return points;
  }

  private static Axis logTime(DoubleSummaryStatistics range) {
    double from = range.getMin() - 0.3;
    double to = range.getMax() + 0.3;
    boolean narrow = to - from < 2.5;
    List<Tick> ticks =
        LongStream.iterate(1, ms -> ms <= 1_000_000, ms -> 10 * ms)
            .flatMap(ms -> narrow ? LongStream.of(ms, 3 * ms) : LongStream.of(ms))
            .mapToObj(ms -> new Tick(Math.log10(ms), Figures.duration(Duration.ofMillis(ms))))
            .filter(tick -> tick.value() >= from && tick.value() <= to)
            .toList();
    return new Axis(from, to, ticks);
  }

  private static Axis time(Summary run) {
    double length = since(run, run.timeline().get(run.timeline().size() - 1).to());
    TimeUnit unit =
        TIME_UNITS.keySet().stream()
            .filter(fitting -> length >= fitting.toMillis(3))
            .max(Comparator.naturalOrder())
            .orElse(TimeUnit.MILLISECONDS);
    Axis round = Axis.upTo(length / unit.toMillis(1), n -> Math.round(n) + TIME_UNITS.get(unit));
    List<Tick> ticks =
        round.ticks().stream()
            .map(tick -> new Tick(tick.value() * unit.toMillis(1), tick.label()))
            .filter(tick -> tick.value() <= length)
            .toList();
    return new Axis(0, length, ticks);
  }

  private static double since(Summary run, Instant time) {
    return Duration.between(run.timeline().get(0).from(), time).toMillis();
  }

  private static Axis dollars(double most) {
    return Axis.upTo(most, amount -> usd(amount).replaceAll("\\.00$", ""));
  }

  private static String wholePercent(double share) {
    return Math.round(100 * share) + "%";
  }
}
