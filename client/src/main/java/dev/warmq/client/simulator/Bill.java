package dev.warmq.client.simulator;

import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Usage;
import java.math.BigDecimal;

/** Tokens by the rate they are billed at. It does its own arithmetic, so it can audit ours. */
final class Bill {
  private long ordinary;
  private long read;
  private long writtenShort;
  private long writtenLong;
  private long output;

  void add(Usage usage) {
    ordinary += usage.input() - usage.cached() - usage.written();
    read += usage.cached();
    writtenShort += usage.written() - usage.writtenLong();
    writtenLong += usage.writtenLong();
    output += usage.output();
  }

  Usage total() {
    long written = writtenShort + writtenLong;
    return new Usage(
        ordinary + read + written, read, written, writtenLong, output, 0, true, null, null);
  }

  double cachedShare() {
    return read == 0 ? 0 : (double) read / total().input();
  }

  BigDecimal usd(Prices prices) {
    return millions(ordinary)
        .multiply(prices.input())
        .add(millions(read).multiply(prices.cacheRead()))
        .add(millions(writtenShort).multiply(prices.cacheWrite()))
        .add(millions(writtenLong).multiply(prices.cacheWriteLong()))
        .add(millions(output).multiply(prices.output()));
  }

  private static BigDecimal millions(long tokens) {
    return BigDecimal.valueOf(tokens, 6);
  }
}
