package dev.warmq.jobs.report.page;

import java.util.List;
import java.util.Map;

/** Labelled horizontal bars on one scale. */
public final class Bars {
  private Bars() {}

  /** {@code figure} is the value as it is printed. */
  public record Bar(Tone tone, String label, String note, double value, String figure) {}

  private record Drawn(Bar bar, String width) {}

  public static Html of(List<Bar> bars) {
    return of(bars, bars.stream().mapToDouble(Bar::value).max().orElse(0));
  }

  /** {@code full} is the value that fills the width. */
  public static Html of(List<Bar> bars, double full) {
    Axis axis = new Axis(0, full, List.of());
    return Html.render(
        "bars",
        Map.of("bars", bars.stream().map(bar -> new Drawn(bar, axis.place(bar.value()))).toList()));
  }
}
