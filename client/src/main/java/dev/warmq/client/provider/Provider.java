package dev.warmq.client.provider;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Serializable;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One model at one provider, as a provider file describes it. It holds no secret. {@link
 * ProviderFile} makes one.
 *
 * @param name tells this file from others in a comparison and in reports
 * @param replicas the base URLs; each has a cache of its own
 * @param identity whose answers these are
 * @param identityGiven whether that was chosen, rather than taken from the first address
 * @param params canonical JSON of the object that is merged into each request body
 * @param timeout how long one call may take
 * @param prices the list prices, before {@code priceRules}
 * @param structuredOutput whether the server enforces a schema; if not, the prompt describes it
 */
public record Provider(
    String name,
    Api api,
    List<URI> replicas,
    String model,
    String identity,
    boolean identityGiven,
    String params,
    Tier tier,
    Duration timeout,
    Limits limits,
    CacheTerms cache,
    Prices prices,
    PriceRules priceRules,
    Vendor vendor,
    KeySource key,
    boolean structuredOutput)
    implements Serializable {

  /**
   * The settings that decide an answer, under their keys in a provider file. Request hashes cover
   * the values in this order, so a change here buys every stored answer again.
   */
  public Map<String, String> answerSettings(boolean withSchema) {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("identity", identity);
    settings.put("api", api.key());
    settings.put("model", model);
    settings.put("params", params);
    if (withSchema && !structuredOutput) {
      settings.put("structured_output", "false");
    }
    return settings;
  }

  /** The exact cost in USD of a call that started at the given time. */
  public BigDecimal cost(Usage usage, Instant startedAt) {
    BigDecimal stated = usage.statedCost();
    if (stated != null) {
      return stated;
    }
    Tier billed = Objects.requireNonNullElse(usage.tier(), tier);
    return priceRules.apply(prices, billed, usage.input(), startedAt).cost(usage);
  }

  /** The most that a call of at most these sizes can cost. */
  public BigDecimal worstCase(long inputTokens, long outputTokens, boolean longLived) {
    // A call that asks for flex may be served, and billed, at the standard tier.
    Prices most =
        priceRules.apply(prices, tier == Tier.FLEX ? Tier.STANDARD : tier, inputTokens, null);
    long writtenLong = longLived ? inputTokens : 0;
    Usage written =
        new Usage(inputTokens, 0, inputTokens, writtenLong, outputTokens, 0, true, null, null);
    return most.cost(written).max(most.cost(written.uncached()));
  }

  /** The tiers that have a price here, standard first. */
  public List<Tier> tiers() {
    return Arrays.stream(Tier.values())
        .filter(
            offered -> offered == Tier.STANDARD || priceRules.tierFactors().containsKey(offered))
        .toList();
  }

  /** The prices in force, in USD a million tokens, for a run to record. */
  public ObjectNode pricesJson() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("catalog_date", priceRules.catalogDate())
            .put("tier", tier.key())
            .put("input", prices.input())
            .put("cache_read", prices.cacheRead())
            .put("cache_write", prices.cacheWrite())
            .put("cache_write_long", prices.cacheWriteLong())
            .put("output", prices.output());
    priceRules.describe(json);
    return json;
  }

  public Provider withName(String other) {
    return copy(other, replicas, identity, identityGiven, tier, limits, cache, key);
  }

  /** The same terms at other addresses. The key stays behind: it goes only where its file says. */
  public Provider withReplicas(List<URI> others) {
    return copy(
        name, List.copyOf(others), identity, identityGiven, tier, limits, cache, KeySource.NONE);
  }

  public Provider withIdentity(String other) {
    return copy(name, replicas, other, true, tier, limits, cache, key);
  }

  /** The same provider at another of its {@link #tiers}. */
  public Provider withTier(Tier other) {
    return copy(name, replicas, identity, identityGiven, other, limits, cache, key);
  }

  public Provider withLimits(Limits others) {
    return copy(name, replicas, identity, identityGiven, tier, others, cache, key);
  }

  public Provider withCache(CacheTerms other) {
    return copy(name, replicas, identity, identityGiven, tier, limits, other, key);
  }

  private Provider copy(
      String name,
      List<URI> replicas,
      String identity,
      boolean identityGiven,
      Tier tier,
      Limits limits,
      CacheTerms cache,
      KeySource key) {
    return new Provider(
        name,
        api,
        replicas,
        model,
        identity,
        identityGiven,
        params,
        tier,
        timeout,
        limits,
        cache,
        prices,
        priceRules,
        vendor,
        key,
        structuredOutput);
  }
}
