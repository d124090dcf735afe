package dev.warmq.jobs.report.page;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;

/** The range of one side of a chart, and the values that are marked on it. */
public record Axis(double from, double to, List<Tick> ticks) {
  private static final int MOST_STEPS = 4;

  /** A marked value. */
  public record Tick(double value, String label) {}

  /** From zero to a round number that is at least {@code most}, in round steps. */
  public static Axis upTo(double most, DoubleFunction<String> label) {
    double leastStep = (most > 0 ? most : 1) / MOST_STEPS;
    int exponent = (int) Math.floor(Math.log10(leastStep));
    double step =
        IntStream.of(1, 2, 5, 10)
            .mapToDouble(digit -> BigDecimal.valueOf(digit, -exponent).doubleValue())
            .filter(round -> round >= leastStep)
            .findFirst()
            .orElse(leastStep);
    int steps = Math.max(1, (int) Math.ceil(most / step));
    return inSteps(step, steps, label);
  }

  public static Axis inSteps(double step, int steps, DoubleFunction<String> label) {
    return new Axis(
        0,
        steps * step,
        IntStream.rangeClosed(0, steps)
            .mapToObj(i -> new Tick(i * step, label.apply(i * step)))
            .toList());
  }

  /** How far along a value lies, in percent. */
  private double percent(double value) {
    return to == from ? 0 : 100 * Math.max(0, Math.min(1, (value - from) / (to - from)));
  }

  String place(double value) {
    return rounded(percent(value));
  }

  /** For the vertical axis, since SVG counts from the top. */
  String placeFromEnd(double value) {
    return rounded(100 - percent(value));
  }

  private static String rounded(double percent) {
    return Double.toString(Math.round(10 * percent) / 10.0);
  }
}
