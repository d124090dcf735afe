package dev.warmq.jobs.output;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** The type of a cost column, which is exact for prices of up to 12 decimals a million tokens. */
final class Usd {
  static final int PRECISION = 38;
  static final int SCALE = 18;

  private Usd() {}

  static BigDecimal scaled(BigDecimal usd) {
    return usd.setScale(SCALE, RoundingMode.HALF_EVEN);
  }
}
