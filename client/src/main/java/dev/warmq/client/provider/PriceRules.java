package dev.warmq.client.provider;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When a call is billed at other than the list prices.
 *
 * @param tierFactors multiplies the prices at each cheaper tier that the provider offers
 * @param tiersDiscountReads whether those factors apply to cache reads too
 * @param catalogDate when the catalog's prices were read; null if the file gives its own
 * @param cacheStorage USD for a million tokens kept an hour; null unless entries are stored by a
 *     request of their own, each with its whole prefix
 */
public record PriceRules(
    Map<Tier, BigDecimal> tierFactors,
    boolean tiersDiscountReads,
    @Nullable LongContext longContext,
    @Nullable OffPeak offPeak,
    @Nullable String catalogDate,
    @Nullable BigDecimal cacheStorage)
    implements Serializable {

  /** A surcharge on every token of a call whose whole prompt is above a length. */
  public record LongContext(long aboveTokens, BigDecimal inputFactor, BigDecimal outputFactor)
      implements Serializable {}

  /** A discount outside the peak, which is these hours in UTC from Monday to Friday. */
  public record OffPeak(BigDecimal factor, List<Integer> peakHours) implements Serializable {
    boolean covers(Instant time) {
      OffsetDateTime utc = time.atOffset(ZoneOffset.UTC);
      return utc.getDayOfWeek().compareTo(DayOfWeek.FRIDAY) > 0
          || !peakHours.contains(utc.getHour());
    }
  }

  /** What keeping a million tokens stored for this long costs, in USD. */
  public static BigDecimal storage(BigDecimal hourly, Duration time) {
    return hourly
        .multiply(BigDecimal.valueOf(time.toMillis()))
        .divide(BigDecimal.valueOf(Duration.ofHours(1).toMillis()), 6, RoundingMode.UP);
  }

  /** The prices of one call. Without a time, they are those of the peak. */
  public Prices apply(Prices list, Tier tier, long inputTokens, @Nullable Instant time) {
    Prices prices = list;
    if (longContext != null && inputTokens > longContext.aboveTokens()) {
      BigDecimal input = longContext.inputFactor();
      prices = prices.scaled(input, input, longContext.outputFactor());
    }
    BigDecimal factor = tierFactors.get(tier);
    if (factor != null) {
      prices = prices.scaled(factor, tiersDiscountReads ? factor : BigDecimal.ONE, factor);
    }
    if (offPeak != null && time != null && offPeak.covers(time)) {
      prices = prices.scaled(offPeak.factor(), offPeak.factor(), offPeak.factor());
    }
    return prices;
  }

  /** Adds the rules under the keys that a provider file has for them. */
  void describe(ObjectNode json) {
    if (cacheStorage != null) {
      json.put("cache_storage", cacheStorage);
    }
    for (Tier tier : Tier.values()) {
      if (tierFactors.containsKey(tier)) {
        json.put(tier.key() + "_factor", tierFactors.get(tier));
        json.put("tiers_discount_reads", tiersDiscountReads);
      }
    }
    if (longContext != null) {
      json.putObject("long_context")
          .put("above_tokens", longContext.aboveTokens())
          .put("input_factor", longContext.inputFactor())
          .put("output_factor", longContext.outputFactor());
    }
    if (offPeak != null) {
      ArrayNode hours =
          json.putObject("off_peak").put("factor", offPeak.factor()).putArray("peak_hours");
      offPeak.peakHours().forEach(hours::add);
    }
  }
}
