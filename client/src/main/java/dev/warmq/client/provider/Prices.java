package dev.warmq.client.provider;

import java.io.Serializable;
import java.math.BigDecimal;

/** USD for a million tokens. */
public record Prices(
    BigDecimal input,
    BigDecimal cacheRead,
    BigDecimal cacheWrite,
    BigDecimal cacheWriteLong,
    BigDecimal output)
    implements Serializable {

  /** Bills each token at exactly one rate. */
  public BigDecimal cost(Usage usage) {
    return times(input, usage.input() - usage.cached() - usage.written())
        .add(times(cacheRead, usage.cached()))
        .add(times(cacheWrite, usage.written() - usage.writtenLong()))
        .add(times(cacheWriteLong, usage.writtenLong()))
        .add(times(output, usage.output()))
        .movePointLeft(6);
  }

  /** These prices with those of uncached input and writes, of reads and of output multiplied. */
  Prices scaled(BigDecimal inputFactor, BigDecimal readFactor, BigDecimal outputFactor) {
    return new Prices(
        input.multiply(inputFactor),
        cacheRead.multiply(readFactor),
        cacheWrite.multiply(inputFactor),
        cacheWriteLong.multiply(inputFactor),
        output.multiply(outputFactor));
  }

  private static BigDecimal times(BigDecimal price, long tokens) {
    return price.multiply(BigDecimal.valueOf(tokens));
  }
}
