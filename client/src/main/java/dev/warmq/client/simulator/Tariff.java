package dev.warmq.client.simulator;

import dev.warmq.client.provider.PriceRules;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** The vendor's reading of its price rules, apart from the client's so that it can audit that. */
final class Tariff {
  private Tariff() {}

  static Prices prices(Provider provider, Tier tier, long inputTokens, Instant time) {
    PriceRules rules = provider.priceRules();
    BigDecimal hour = hourFactor(rules, time.atZone(ZoneOffset.UTC));
    BigDecimal input = hour.multiply(rules.tierFactors().getOrDefault(tier, BigDecimal.ONE));
    BigDecimal read = rules.tiersDiscountReads() ? input : hour;
    BigDecimal output = input;
    PriceRules.LongContext longContext = rules.longContext();
    if (longContext != null && inputTokens > longContext.aboveTokens()) {
      input = input.multiply(longContext.inputFactor());
      read = read.multiply(longContext.inputFactor());
      output = output.multiply(longContext.outputFactor());
    }
    Prices list = provider.prices();
    return new Prices(
        list.input().multiply(input),
        list.cacheRead().multiply(read),
        list.cacheWrite().multiply(input),
        list.cacheWriteLong().multiply(input),
        list.output().multiply(output));
  }

  private static BigDecimal hourFactor(PriceRules rules, ZonedDateTime utc) {
    PriceRules.OffPeak offPeak = rules.offPeak();
    boolean weekday = utc.getDayOfWeek().getValue() <= DayOfWeek.FRIDAY.getValue();
    return offPeak == null || (weekday && offPeak.peakHours().contains(utc.getHour()))
        ? BigDecimal.ONE
        : offPeak.factor();
  }
}
