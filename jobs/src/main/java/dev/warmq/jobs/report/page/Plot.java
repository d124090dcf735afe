package dev.warmq.jobs.report.page;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Lines over two axes. Everything is placed in percent, so a plot fills any width while its text
 * and strokes keep their size.
 *
 * @param description for readers who cannot see it
 * @param markers labelled vertical lines
 */
public record Plot(String description, Axis x, Axis y, List<Line> lines, List<Axis.Tick> markers) {
  /** How a line is drawn. */
  public enum Style {
    AREA,
    DASHED,
    /** With a dot on each point. */
    DOTTED
  }

  /** {@code hint} shows when the pointer rests on the point's dot. */
  public record Point(double x, double y, String hint) {
    public Point(double x, double y) {
      this(x, y, "");
    }
  }

  /** A line through at least one point, from left to right. */
  public record Line(Tone tone, Style style, String name, List<Point> points) {}

  private record Label(String at, String text) {}

  private record Dot(String x, String y, String hint) {}

  private record Drawn(Line line, String path, String area, List<Dot> dots) {}

  public Html html() {
    List<Label> yLabels =
        y.ticks().stream()
            .map(tick -> new Label(y.placeFromEnd(tick.value()), tick.label()))
            .toList();
    return Html.render(
        "plot",
        Map.of(
            "description", description,
            "yLabels", yLabels,
            "xLabels", x.ticks().stream().map(this::alongX).toList(),
            "markers", markers.stream().map(this::alongX).toList(),
            "lines", lines.stream().map(this::draw).toList()));
  }

  private Label alongX(Axis.Tick tick) {
    return new Label(x.place(tick.value()), tick.label());
  }

  private Drawn draw(Line line) {
    List<Dot> dots =
        line.points().stream()
            .map(point -> new Dot(x.place(point.x()), y.placeFromEnd(point.y()), point.hint()))
            .toList();
    String path = dots.stream().map(dot -> dot.x + "," + dot.y).collect(Collectors.joining(" "));
    String area = "%s,100 %s %s,100".formatted(dots.get(0).x, path, dots.get(dots.size() - 1).x);
    return new Drawn(
        line,
        path,
        line.style() == Style.AREA ? area : "",
        line.style() == Style.DOTTED ? dots : List.of());
  }
}
