package dev.warmq.jobs.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SketchTest {
  private static final int VALUES = 200_000;
  private static final int ROWS = VALUES + VALUES / 2;

  /** Half of the values come twice, far apart, which a sample of rows would hardly ever see. */
  private static Sketch of(IntStream rows, int capacity) {
    Sketch sketch = new Sketch(capacity);
    rows.forEach(row -> sketch.add(Sketch.mix(1, row % VALUES), 1 + row % 100, 2L * row));
    return sketch;
  }

  @Test
  void isExactUpToItsCapacity() {
    Sketch sketch = of(IntStream.range(0, ROWS), VALUES);

    assertThat(sketch.count()).isEqualTo(VALUES);
    assertThat(sketch.weight()).isEqualTo(50.5 * VALUES);
    assertThat(sketch.sharedWeight()).isEqualTo(50.5 * VALUES / 2);
  }

  @Test
  void seesRareRepeatsBeyondItsCapacity() {
    Sketch sketch = of(IntStream.range(0, ROWS), 10_000);

    assertThat(sketch.isExact()).isFalse();
    assertThat(sketch.count()).isCloseTo(VALUES, withinPercentage(5));
    assertThat(sketch.weight()).isCloseTo(50.5 * VALUES, withinPercentage(4));
    assertThat(sketch.sharedWeight()).isCloseTo(50.5 * VALUES / 2, withinPercentage(5));
  }

  @Test
  void givesTheSameHoweverTheRowsAreSplit() {
    Sketch whole = of(IntStream.range(0, ROWS), 1000);
    Sketch merged =
        Stream.of(2, 0, 1)
            .map(part -> of(IntStream.range(0, ROWS).filter(row -> row % 3 == part), 1000))
            .reduce(new Sketch(1000), Sketch::merge);

    assertThat(merged.weight()).isEqualTo(whole.weight());
    assertThat(merged.sharedWeight()).isEqualTo(whole.sharedWeight());
  }
}
