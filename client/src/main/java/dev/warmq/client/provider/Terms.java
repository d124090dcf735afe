package dev.warmq.client.provider;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.config.Setting;
import dev.warmq.client.config.Settings;
import dev.warmq.client.provider.CacheTerms.Mode;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads limits, cache terms and prices. Each key comes from the provider file, else the model's
 * entry in the catalog, else the vendor's.
 */
final class Terms {
  private static final int DEFAULT_CONCURRENCY = 32;
  private static final int MAX_CONCURRENCY = 100_000;
  private static final long MAX_COUNT = 1_000_000_000_000L;
  private static final Duration DEFAULT_TTL = Duration.ofMinutes(5);
  private static final BigDecimal USUAL_TIER_FACTOR = new BigDecimal("0.5");

  /** The lowest minimum that any vendor has. A breakpoint under the true one is merely ignored. */
  private static final int DEFAULT_EXPLICIT_MINIMUM = 512;

  private final Settings file;
  private final Api api;
  private final Vendor vendor;
  private final String model;
  private final boolean listPriced;
  private final List<Settings> layers = new ArrayList<>();
  private final @Nullable Settings entry;

  /** Unless {@code listPriced}, the catalog's prices are left out. */
  Terms(Settings file, Api api, Vendor vendor, String model, boolean listPriced) {
    this.file = file;
    this.api = api;
    this.vendor = vendor;
    this.model = model;
    this.listPriced = listPriced;
    this.entry = vendor == Vendor.OTHER ? null : Catalog.model(vendor, model).orElse(null);
    layers.add(file);
    if (entry != null) {
      layers.add(entry);
    }
    if (vendor != Vendor.OTHER) {
      layers.add(Catalog.defaults(vendor));
    }
  }

  Limits limits() {
    return new Limits(
        find("limits", "concurrency")
            .map(value -> (int) value.whole(1, MAX_CONCURRENCY))
            .orElse(DEFAULT_CONCURRENCY),
        count("limits", "requests_per_minute"),
        count("limits", "input_tokens_per_minute"),
        count("limits", "output_tokens_per_minute"),
        find("limits", "count_cached_tokens").map(Setting::bool).orElse(!cachesOnlyAtMarks()),
        find("limits", "count_output_cap").map(Setting::bool).orElse(false),
        count("limits", "queued_tokens"));
  }

  CacheTerms cache() {
    Mode mode = mode();
    Duration ttl = find("cache", "ttl").map(Setting::duration).orElse(DEFAULT_TTL);
    Duration longTtl = mode == Mode.EXPLICIT ? longLifetime() : null;
    if (longTtl != null && price("cache_write_long").isEmpty()) {
      if (ttl.equals(longTtl)) {
        throw unpriced("cache_write_long", ", since cache.ttl asks for the long lifetime");
      }
      longTtl = null;
    }
    // Where OpenAI takes breakpoints, a key no longer routes: it only splits the cache.
    boolean keysHelp = vendor == Vendor.OPENAI ? mode == Mode.AUTOMATIC : mode != Mode.NONE;
    boolean routingKeys =
        (keysHelp ? find("cache", "routing_keys") : file.section("cache").find("routing_keys"))
            .map(Setting::bool)
            .orElse(false);
    return new CacheTerms(
        mode,
        ttl,
        longTtl,
        integer("min_tokens", 0, mode == Mode.EXPLICIT ? DEFAULT_EXPLICIT_MINIMUM : 0),
        count("cache", "capacity_tokens"),
        integer("calls_per_prefix", 1, CacheTerms.UNLIMITED),
        integer("leaders", 1, 1),
        routingKeys,
        routingKeys
            ? integer("calls_per_key_minute", 1, CacheTerms.UNLIMITED)
            : CacheTerms.UNLIMITED);
  }

  Prices prices(CacheTerms cache) {
    BigDecimal input = price("input").orElseThrow(() -> unpriced("input", ""));
    BigDecimal output = price("output").orElseThrow(() -> unpriced("output", ""));
    boolean free = input.signum() == 0;
    if (!free && cache.mode() != Mode.NONE && price("cache_read").isEmpty()) {
      throw unpriced("cache_read", " unless cache.mode is none");
    }
    BigDecimal storage = storage();
    if (storage != null) {
      if (price("cache_write").isPresent()) {
        throw file.section("prices")
            .error("cache_write", "does not apply: cached contents cost input and cache_storage.");
      }
      // A prefix's first call creates its entry, keeps it and then reads it.
      BigDecimal read = price("cache_read").orElse(input);
      BigDecimal first = input.add(PriceRules.storage(storage, cache.ttl())).add(read);
      return new Prices(input, read, first, first, output);
    }
    if (!free && cache.mode() == Mode.EXPLICIT && price("cache_write").isEmpty()) {
      throw unpriced("cache_write", " when cache.mode is explicit");
    }
    BigDecimal write = price("cache_write").orElse(input);
    BigDecimal writeLong = price("cache_write_long").orElse(write);
    BigDecimal read = price("cache_read").orElse(input);
    return new Prices(input, read, cache.alwaysLong() ? writeLong : write, writeLong, output);
  }

  PriceRules priceRules(Tier chosen) {
    Map<Tier, BigDecimal> factors = new EnumMap<>(Tier.class);
    for (Tier tier : List.of(Tier.FLEX, Tier.BATCH)) {
      find("prices", tier.key() + "_factor").ifPresent(value -> factors.put(tier, share(value)));
    }
    if (chosen != Tier.STANDARD && !factors.containsKey(chosen)) {
      if (entry != null) {
        throw file.error(
            "tier",
            "is %s, which the catalog does not list for %s. If it is offered, set prices.%s_factor."
                .formatted(chosen.key(), model, chosen.key()));
      }
      factors.put(chosen, USUAL_TIER_FACTOR);
    }
    BigDecimal storage = storage();
    if (storage != null && chosen == Tier.BATCH) {
      throw file.section("cache")
          .error(
              "mode",
              "cannot be explicit in Gemini's batches, which would pay for storage while they wait. Use automatic.");
    }
    boolean catalogPriced =
        entry != null
            && listPriced
            && !file.section("prices").keys().containsAll(entry.section("prices").keys());
    return new PriceRules(
        Map.copyOf(factors),
        find("prices", "tiers_discount_reads").map(Setting::bool).orElse(api != Api.GEMINI),
        find("prices", "long_context").map(Terms::longContext).orElse(null),
        find("prices", "off_peak").map(Terms::offPeak).orElse(null),
        entry != null && catalogPriced ? entry.get("as_of").text() : null,
        storage);
  }

  private @Nullable BigDecimal storage() {
    return api == Api.GEMINI && mode() == Mode.EXPLICIT
        ? price("cache_storage")
            .orElseThrow(
                () -> unpriced("cache_storage", ", for each hour, when cache.mode is explicit"))
        : null;
  }

  boolean structuredOutput() {
    return layers.stream()
        .flatMap(layer -> layer.find("structured_output").stream())
        .findFirst()
        .map(Setting::bool)
        .orElse(true);
  }

  private Mode mode() {
    Mode mode = find("cache", "mode").map(value -> value.choice(Mode.class)).orElse(usualMode());

    if (mode == Mode.AUTOMATIC && vendor == Vendor.ANTHROPIC) {
      throw file.section("cache")
          .error("mode", "cannot be automatic: Anthropic caches at breakpoints. Use explicit.");
    }
    return mode;
  }

  private Mode usualMode() {
    // At these vendors, the models that charge for writes are those that take breakpoints.
    boolean chargesWrites =
        (vendor.isOpenAi() || vendor == Vendor.OPENROUTER)
            && price("cache_write")
                .filter(write -> write.compareTo(price("input").orElse(write)) > 0)
                .isPresent();
    return cachesOnlyAtMarks() || chargesWrites ? Mode.EXPLICIT : Mode.AUTOMATIC;
  }

  private boolean cachesOnlyAtMarks() {
    return api == Api.ANTHROPIC || api == Api.BEDROCK;
  }

  private @Nullable Duration longLifetime() {
    return switch (api) {
      case ANTHROPIC, BEDROCK -> Duration.ofHours(1);
      case OPENAI_RESPONSES -> Duration.ofHours(12);
      case OPENAI_CHAT, GEMINI -> null;
    };
  }

  private static PriceRules.LongContext longContext(Setting setting) {
    Settings rule = setting.section();
    return new PriceRules.LongContext(
        rule.get("above_tokens").whole(1, MAX_COUNT),
        surcharge(rule.get("input_factor")),
        surcharge(rule.get("output_factor")));
  }

  private static PriceRules.OffPeak offPeak(Setting setting) {
    Settings rule = setting.section();
    return new PriceRules.OffPeak(
        share(rule.get("factor")),
        rule.get("peak_hours").list().stream().map(hour -> (int) hour.whole(0, 23)).toList());
  }

  private static BigDecimal share(Setting setting) {
    BigDecimal factor = setting.decimal();
    if (factor.signum() == 0 || factor.compareTo(BigDecimal.ONE) > 0) {
      throw setting.error("must be above 0 and at most 1; half price is 0.5");
    }
    return factor;
  }

  private static BigDecimal surcharge(Setting setting) {
    BigDecimal factor = setting.decimal();
    if (factor.compareTo(BigDecimal.ONE) < 0) {
      throw setting.error("must be 1 or more");
    }
    return factor;
  }

  private ConfigException unpriced(String key, String condition) {
    String why;
    if (entry == null) {
      why = "The catalog does not have %s at this host.".formatted(model);
    } else {
      why = "The catalog does not have this price" + (listPriced ? "." : " for these params.");
    }
    return file.section("prices")
        .error(
            key,
            "is required%s. %s Give it in USD a million tokens, or 0 for a free server."
                .formatted(condition, why));
  }

  private Optional<BigDecimal> price(String key) {
    return (listPriced ? find("prices", key) : file.section("prices").find(key))
        .map(Setting::decimal);
  }

  private int integer(String cacheKey, int least, int otherwise) {
    return find("cache", cacheKey).map(value -> value.integer(least)).orElse(otherwise);
  }

  private @Nullable Long count(String section, String key) {
    return find(section, key).map(value -> value.whole(1, MAX_COUNT)).orElse(null);
  }

  private Optional<Setting> find(String section, String key) {
    return layers.stream().flatMap(layer -> layer.section(section).find(key).stream()).findFirst();
  }
}
