package dev.warmq.client.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.config.CanonicalJson;
import dev.warmq.client.config.Setting;
import dev.warmq.client.config.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Reads a provider file. It does not read the key, so planning needs none. */
public final class ProviderFile {
  static final String KEYS =
      """
      api base_url model identity vendor tier timeout params structured_output
      api_key_env api_key_file api_key_alias aws_region allow_plain_http
      limits.concurrency limits.requests_per_minute limits.input_tokens_per_minute
      limits.output_tokens_per_minute limits.count_cached_tokens limits.count_output_cap
      limits.queued_tokens
      cache.mode cache.ttl cache.min_tokens cache.capacity_tokens cache.calls_per_prefix
      cache.leaders cache.routing_keys cache.calls_per_key_minute
      prices.input prices.cache_read prices.cache_write prices.cache_write_long prices.output
      prices.cache_storage prices.flex_factor prices.batch_factor prices.tiers_discount_reads
      prices.long_context.above_tokens prices.long_context.input_factor
      prices.long_context.output_factor prices.off_peak.factor prices.off_peak.peak_hours
      """;

  private static final Duration TIMEOUT = Duration.ofMinutes(10);
  private static final Duration FLEX_TIMEOUT = Duration.ofMinutes(20);
  private static final Duration MAX_TIMEOUT = Duration.ofDays(1);
  private static final Pattern AWS_REGION = Pattern.compile("[a-z]{2,4}(-[a-z]+)+-\\d+");
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w*");

  /** Keys run long without a separator, in a mix of letters and digits that names do not have. */
  private static final Pattern PASTED_KEY =
      Pattern.compile("^(sk-|AIza|ABSK)|^[\\w-]*(?=[A-Za-z]*\\d)[A-Za-z\\d]{28}[\\w-]*$");

  private ProviderFile() {}

  /** Reads a file, and names the provider after it. */
  public static Provider read(Path file) {
    return parse(Settings.read(file), nameOf(String.valueOf(file.getFileName())));
  }

  /** The name of the provider in the file at this path, which has slashes between its folders. */
  public static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1).replaceFirst("(?i)\\.(ya?ml|json)$", "");
  }

  /** Reads the text of a provider file, and names the provider after its model. */
  public static Provider parse(String yaml) {
    Provider provider = parse(Settings.parse(yaml, "provider", Path.of("")), "");
    return provider.withName(provider.model());
  }

  public static Provider parse(Settings file, String name) {
    file.allow(KEYS.split("\\s+"));
    Api api = file.get("api").choice(Api.class);
    List<HttpUrl> urls = BaseUrls.read(file.get("base_url"));
    String host = urls.get(0).host();
    String model = file.get("model").name();
    Vendor vendor = vendor(file, api, host);
    Tier tier = tier(file, api);
    JsonNode params = Params.read(file.section("params"));
    KeySource key = key(file, api, vendor, host);
    boolean plainAllowed = file.find("allow_plain_http").map(Setting::bool).orElse(false);
    if (!key.equals(KeySource.NONE)
        && !plainAllowed
        && urls.stream().anyMatch(BaseUrls::exposesKey)) {
      throw file.error(
          "base_url",
          "is plain http, so the key would travel unencrypted. Use https, or set"
              + " allow_plain_http: true if the network is private.");
    }
    Terms terms = new Terms(file, api, vendor, model, !Params.changePrices(params));
    CacheTerms cache = terms.cache();
    return new Provider(
        name,
        api,
        urls.stream().map(HttpUrl::uri).toList(),
        model,
        file.find("identity").map(Setting::name).orElse(host),
        file.has("identity"),
        CanonicalJson.ofSchema(params),
        tier,
        timeout(file, tier),
        terms.limits(),
        cache,
        terms.prices(cache),
        terms.priceRules(tier),
        vendor,
        key,
        terms.structuredOutput());
  }

  private static Vendor vendor(Settings file, Api api, String host) {
    Vendor vendor =
        file.find("vendor").map(value -> value.choice(Vendor.class)).orElse(Vendor.at(host, api));
    if (!vendor.speaks(api)) {
      throw file.error("vendor", "%s does not go with api %s".formatted(vendor.key(), api.key()));
    }
    return vendor;
  }

  private static Tier tier(Settings file, Api api) {
    Tier tier = file.find("tier").map(value -> value.choice(Tier.class)).orElse(Tier.STANDARD);
    if (tier == Tier.FLEX && api == Api.ANTHROPIC || tier == Tier.BATCH && api == Api.BEDROCK) {
      throw file.error("tier", "cannot be %s with api %s".formatted(tier.key(), api.key()));
    }
    return tier;
  }

  private static Duration timeout(Settings file, Tier tier) {
    Duration timeout =
        file.find("timeout")
            .map(Setting::duration)
            .orElse(tier == Tier.FLEX ? FLEX_TIMEOUT : TIMEOUT);
    if (timeout.compareTo(MAX_TIMEOUT) > 0) {
      throw file.error("timeout", "must be at most 24h");
    }
    return timeout;
  }

  private static KeySource key(Settings file, Api api, Vendor vendor, String host) {
    List<String> given =
        Stream.of("api_key_env", "api_key_file", "api_key_alias", "aws_region")
            .filter(file::has)
            .toList();
    if (given.size() > 1) {
      throw file.error(given.get(1), "cannot be set together with " + given.get(0));
    }
    if (given.isEmpty()) {
      Matcher region = AWS_REGION.matcher(host.replaceFirst(".*bedrock-runtime", ""));
      return vendor == Vendor.BEDROCK && region.find()
          ? new KeySource(KeySource.Kind.AWS, region.group())
          : KeySource.NONE;
    }
    Setting place = file.get(given.get(0));
    // Later errors print this value, so it must not be the key itself.
    if (PASTED_KEY.matcher(place.name()).find()) {
      throw place.error("looks like a key. It must name the place where the key is kept.");
    }
    return switch (given.get(0)) {
      case "api_key_file" -> new KeySource(KeySource.Kind.FILE, place.path().toString());
      case "api_key_alias" -> new KeySource(KeySource.Kind.ALIAS, place.name());
      case "aws_region" -> {
        if (api != Api.BEDROCK || !AWS_REGION.matcher(place.name()).matches()) {
          throw place.error("must be a region such as us-east-1, and goes with api bedrock only");
        }
        yield new KeySource(KeySource.Kind.AWS, place.name());
      }
      default -> {
        if (!VARIABLE.matcher(place.name()).matches()) {
          throw place.error("must be the bare name of a variable, such as OPENAI_API_KEY");
        }
        yield new KeySource(KeySource.Kind.ENV, place.name());
      }
    };
  }
}
