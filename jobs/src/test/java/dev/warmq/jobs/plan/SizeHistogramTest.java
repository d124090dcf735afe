package dev.warmq.jobs.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SizeHistogramTest {
  @Test
  void quantilesOfMergedPartsAreWithinOnePercent() {
    Random random = new Random(1);
    long[] sizes = new long[1024];
    SizeHistogram[] parts = {new SizeHistogram(), new SizeHistogram()};
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = random.nextLong(1L << random.nextInt(30));
      parts[random.nextInt(2)].add(sizes[i]);
    }
    Arrays.sort(sizes);

    SizeHistogram all = parts[0].merge(parts[1]);

    for (int i = 0; i < sizes.length; i++) {
      assertThat(all.quantile((i + 1.0) / sizes.length))
          .isBetween(sizes[i], sizes[i] + sizes[i] / 100);
    }
    assertThat(all.total()).isEqualTo(Arrays.stream(sizes).sum());
  }
}
