package dev.warmq.client.dialect;

import static dev.warmq.client.dialect.Samples.decode;
import static dev.warmq.client.dialect.Samples.provider;
import static dev.warmq.client.dialect.Samples.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a reply's usage to dollars. */
class CostTest {
  private static final Instant MONDAY = Instant.parse("2027-01-04T02:00:00Z");
  private static final String MILLION_HALF_CACHED =
      "'usage':{'prompt_tokens':1000000,'completion_tokens':0,'prompt_tokens_details':{'cached_tokens':500000}";

  private static Provider listed(String api, String vendor, String model, String more) {
    return ProviderFile.parse(
        "{api: %s, vendor: %s, model: %s, base_url: 'http://localhost', %s}"
            .formatted(api, vendor, model, more));
  }

  private static BigDecimal cost(Provider provider, String reply) {
    return provider.cost(decode(Dialects.of(provider), 200, quoted(reply)).usage(), MONDAY);
  }

  @Test
  void anthropicsWritesAreBesideItsInput() {
    String reply =
        "{'usage':{'input_tokens':3,'cache_creation_input_tokens':12304,'output_tokens':550}}";
    assertThat(cost(provider(Api.ANTHROPIC, ""), reply)).isEqualByComparingTo("0.054399");
  }

  @Test
  void geminisCachedTokensAreWithinItsPrompt() {
    Provider provider =
        listed("gemini", "other", "m", "prices: {input: 1000000, cache_read: 0, output: 0}");
    String reply = "{'usageMetadata':{'promptTokenCount':262960,'cachedContentTokenCount':257955}}";
    assertThat(cost(provider, reply)).isEqualByComparingTo("5005");
  }

  @Test
  void aBatchGetsBothDiscountsWhereTheyStack() {
    String reply =
        "{'usage':{'input_tokens':100000,'cache_read_input_tokens':900000,'output_tokens':10000,'service_tier':'batch'}}";
    assertThat(cost(listed("anthropic", "anthropic", "claude-sonnet-5-5", ""), reply))
        .isEqualByComparingTo("0.195"); // (0.2 + 0.09 + 0.1) / 2
    assertThat(
            cost(
                listed("gemini", "google", "gemini-3.8-flash", "tier: batch"),
                "{'usageMetadata':{'promptTokenCount':2000000,'cachedContentTokenCount':1000000}}"))
        .isEqualByComparingTo("0.90"); // 1.50 / 2 + 0.15
  }

  @Test
  void flexIsBilledAtTheTierThatServedIt() {
    Provider flex = listed("openai-chat", "openai", "gpt-5.4-mini", "tier: flex");
    assertThat(cost(flex, "{'service_tier':'default'," + MILLION_HALF_CACHED + "}}"))
        .isEqualByComparingTo("0.4125");
    assertThat(cost(flex, "{'service_tier':'flex'," + MILLION_HALF_CACHED + "}}"))
        .isEqualByComparingTo("0.20625");
    assertThat(flex.tiers()).containsExactly(Tier.values());
  }

  @Test
  void openRouterStatesItsOwnCostAndNoOtherServerIsBelieved() {
    Provider openRouter = provider(Api.OPENAI_CHAT, "vendor: openrouter");
    String reply = "{" + MILLION_HALF_CACHED + ",'cost':0.1234567%s}}";
    assertThat(cost(openRouter, reply.formatted(""))).isEqualByComparingTo("0.1234567");
    assertThat(
            cost(
                openRouter,
                reply.formatted(",'is_byok':true,'cost_details':{'upstream_inference_cost':2}")))
        .isEqualByComparingTo("2.1234567");
    assertThat(cost(provider(Api.OPENAI_CHAT, ""), reply.formatted("")))
        .isEqualByComparingTo("1.65");
  }

  @Test
  void anEarlyRefusalIsBilledOnlyInSomeCategories() {
    Provider provider = provider(Api.ANTHROPIC, "vendor: anthropic");
    String reply =
        "{'stop_reason':'refusal','stop_details':{'type':'refusal','category':'%s'},"
            + "'usage':{'input_tokens':1000000,'output_tokens':0}}";
    assertThat(cost(provider, reply.formatted("cyber"))).isZero();
    assertThat(cost(provider, reply.formatted("bio"))).isEqualByComparingTo("3");
  }

  @Test
  void aLongPromptRaisesEveryRate() {
    Provider haiku = listed("anthropic", "anthropic", "claude-haiku-5-5", "");
    assertThat(haiku.cost(Usage.of(100_000, 100_000, 0, 1000), MONDAY))
        .isEqualByComparingTo("0.0015");
    assertThat(haiku.cost(Usage.of(100_001, 100_000, 0, 1000), MONDAY))
        .isEqualByComparingTo("0.0075005");
  }

  @Test
  void theLongLifetimePricesEveryWrite() {
    Provider provider = provider(Api.ANTHROPIC, "cache: {ttl: 1h}");
    assertThat(provider.cost(Usage.of(1_000_000, 0, 1_000_000, 0), MONDAY))
        .isEqualByComparingTo("6");
    assertThat(provider.worstCase(1_000_000, 0, false)).isEqualByComparingTo("6");
  }

  @ParameterizedTest
  @CsvSource({
    "2027-01-04T00:59:59Z, 0.15", "2027-01-04T01:00:00Z, 0.30", "2027-01-04T04:00:00Z, 0.15",
    "2027-01-08T09:59:59Z, 0.30", "2027-01-08T10:00:00Z, 0.15", "2027-01-09T02:00:00Z, 0.15"
  })
  void deepSeekCostsHalfOffPeak(Instant time, BigDecimal expected) {
    Provider provider = listed("openai-chat", "deepseek", "deepseek-flash", "");
    assertThat(provider.cost(Usage.of(1_000_000, 0, 0, 0), time)).isEqualByComparingTo(expected);
  }

  @Test
  void noCallCostsMoreThanItsWorstCase() {
    Random random = new Random(7);
    for (Provider provider :
        List.of(
            listed("anthropic", "anthropic", "claude-haiku-5-5", ""),
            listed("openai-responses", "openai", "gpt-6-luna", "tier: flex"),
            listed("openai-chat", "deepseek", "deepseek-flash", ""))) {
      for (int i = 0; i < 500; i++) {
        int input = 1 + random.nextInt(400_000);
        int cached = random.nextBoolean() ? 0 : random.nextInt(input);
        int written = random.nextInt(input - cached + 1);
        int writtenLong = random.nextBoolean() ? 0 : written;
        Usage usage =
            new Usage(input, cached, written, writtenLong, 99, 0, true, Tier.values()[i % 2], null);
        assertThat(provider.cost(usage, MONDAY.plusSeconds(3600L * i)))
            .isLessThanOrEqualTo(provider.worstCase(input, 99, writtenLong > 0));
      }
    }
  }

  @Test
  void thePricesThatARunRecordsReadBackAsAProviderFiles() {
    for (Provider provider :
        List.of(
            listed("openai-chat", "openai", "gpt-6-luna", ""),
            listed("openai-chat", "deepseek", "deepseek-flash", ""))) {
      assertThat(provider.pricesJson().path("catalog_date").asText()).startsWith("2026-11");
      var prices = provider.pricesJson().remove(List.of("catalog_date", "tier"));
      Provider copy = listed("openai-chat", "other", "m", "prices: " + prices);
      assertThat(copy.prices()).isEqualTo(provider.prices());
      assertThat(copy.priceRules())
          .usingRecursiveComparison()
          .ignoringFields("catalogDate")
          .isEqualTo(provider.priceRules());
    }
  }
}
