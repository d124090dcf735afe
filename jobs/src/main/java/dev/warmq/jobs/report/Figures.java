package dev.warmq.jobs.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Locale;

/** Numbers as people read them, the same in every locale. */
public final class Figures {
  private Figures() {}

  /** Cents, or two significant digits of an amount under ten cents. */
  public static String usd(BigDecimal amount) {
    BigDecimal size = amount.abs();
    BigDecimal rounded = size.round(new MathContext(2)).stripTrailingZeros();
    int decimals = Math.max(2, Math.min(8, rounded.scale()));
    return (amount.signum() < 0 ? "-" : "") + format("$%,." + decimals + "f", size);
  }

  public static String usd(double amount) {
    return usd(BigDecimal.valueOf(amount));
  }

  public static String percent(double share) {
    return format("%.1f%%", 100 * share);
  }

  public static String count(long count) {
    return format("%,d", count);
  }

  /** A count with its noun, which takes an "s" in the plural. */
  public static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String times(double factor) {
    return format("%.1f times", factor);
  }

  public static String duration(Duration time) {
    if (time.toSeconds() < 1) {
      return time.toMillis() + " ms";
    }
    if (time.toSeconds() < 10) {
      return format("%.1f s", time.toMillis() / 1000.0);
    }
    if (time.toMinutes() < 2) {
      return time.toSeconds() + " s";
    }
    return time.toHours() < 1
        ? time.toMinutes() + " min"
        : time.toHours() + " h " + time.toMinutesPart() + " min";
  }

  /** Zero where the whole is. */
  public static double ratio(double part, double whole) {
    return whole == 0 ? 0 : part / whole;
  }

  /** A constant's name in files and labels. */
  static String key(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static String format(String pattern, Object value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
