package dev.warmq.client.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.provider.CacheTerms.Mode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** These tests only read files: nothing is sent to the addresses in them. */
class ProviderFileTest {
  private static final Path SHIPPED = Path.of("../conf/providers");
  private static final String CLAUDE = "api: anthropic, base_url: 'https://api.anthropic.com', ";
  private static final String OPENAI = "api: openai-chat, base_url: 'https://api.openai.com/v1', ";
  private static final String FREE = "api: openai-chat, model: m, prices: {input: 0, output: 0}, ";

  private static Provider parse(String fields) {
    return ProviderFile.parse("{" + fields + "}");
  }

  private static Provider shipped(String name) {
    return ProviderFile.read(SHIPPED.resolve(name + ".yaml"));
  }

  @Test
  void everyShippedFileParsesAndShipsToExecutors() throws Exception {
    List<Provider> providers;
    try (Stream<Path> files = Files.list(SHIPPED)) {
      providers = files.map(ProviderFile::read).toList();
    }
    assertThat(providers).extracting(Provider::vendor).contains(Vendor.values());
    assertThat(providers).extracting(Provider::api).contains(Api.values());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(providers);
    }
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(providers);
  }

  @Test
  void theManualNamesEveryKey() throws IOException {
    String manual = Files.readString(Path.of("../docs/providers.md"));
    assertThat(manual).contains(ProviderFile.KEYS.split("[\\s.]+"));
  }

  @ParameterizedTest
  @EnumSource(names = {"ANTHROPIC", "OPENAI", "GOOGLE", "DEEPSEEK"})
  void everyCatalogEntryIsCompleteAndDated(Vendor vendor) {
    Api api = Stream.of(Api.values()).filter(vendor::speaks).findFirst().orElseThrow();
    String[] keys = (ProviderFile.KEYS + "as_of").split("\\s+");
    Catalog.defaults(vendor).allow(keys);
    assertThat(Catalog.models(vendor).keys())
        .isNotEmpty()
        .allSatisfy(
            model -> {
              Catalog.models(vendor).section(model).allow(keys);
              Provider provider =
                  parse(
                      "api: %s, vendor: %s, model: %s, base_url: 'http://localhost'"
                          .formatted(api, vendor, model));
              assertThat(provider.prices().cacheRead())
                  .isPositive()
                  .isLessThan(provider.prices().input());
              assertThat(provider.priceRules().catalogDate()).matches("20\\d\\d-\\d\\d-\\d\\d");
            });
  }

  @Test
  void aKnownModelTakesItsTermsFromTheCatalogAndTheFileOverridesThem() {
    Provider provider = parse(CLAUDE + "model: claude-haiku-4-5-20251001, prices: {output: 4}");
    assertThat(provider.identity()).isEqualTo("api.anthropic.com");
    assertThat(provider.limits()).isEqualTo(new Limits(32, null, null, null, false, false, null));
    assertThat(provider.cache().mode()).isEqualTo(Mode.EXPLICIT);
    assertThat(provider.cache().minTokens()).isEqualTo(4096);
    assertThat(provider.cache().longTtl()).isEqualTo(Duration.ofHours(1));
    assertThat(provider.prices().input()).isEqualByComparingTo("1");
    assertThat(provider.prices().output()).isEqualByComparingTo("4");
  }

  @Test
  void routingFollowsTheVendorAndModel() {
    CacheTerms older = parse(OPENAI + "model: gpt-5.4-mini").cache();
    assertThat(older.routingKeys()).isTrue();
    assertThat(older.callsPerKeyMinute()).isEqualTo(15);
    assertThat(shipped("azure-openai").cache().callsPerKeyMinute()).isEqualTo(15);
    assertThat(shipped("openrouter").cache().routingKeys()).isTrue();
    assertThat(shipped("openai").cache().routingKeys()).isFalse();
    assertThat(shipped("vllm").cache().routingKeys()).isFalse();
    assertThat(shipped("deepseek").cache().leaders()).isEqualTo(2);
  }

  @Test
  void onlyAnApiThatCanAskForTheLongLifetimeHasOne() {
    assertThat(shipped("openai").cache().longTtl()).isNull();
    assertThat(shipped("openai-responses").cache().longTtl()).isEqualTo(Duration.ofHours(12));
  }

  @Test
  void aNewOpenAiModelThatChargesForWritesGetsBreakpoints() {
    String prices = "model: gpt-9, prices: {input: 1, cache_read: 0.1, output: 5";
    assertThat(parse(OPENAI + prices + ", cache_write: 1.25}").cache().mode())
        .isEqualTo(Mode.EXPLICIT);
    assertThat(parse(OPENAI + prices + "}").cache().mode()).isEqualTo(Mode.AUTOMATIC);
  }

  @Test
  void bedrockSignsOnlyAtAwsOrWhenAsked() {
    String bedrock = "api: bedrock, model: m, prices: {input: 0, output: 0}, ";
    Provider atAws =
        parse(bedrock + "base_url: 'https://bedrock-runtime-fips.us-gov-west-1.amazonaws.com'");
    assertThat(atAws.key()).isEqualTo(new KeySource(KeySource.Kind.AWS, "us-gov-west-1"));
    assertThat(atAws.withReplicas(List.of(URI.create("http://localhost"))).key())
        .isEqualTo(KeySource.NONE);
    assertThat(parse(bedrock + "base_url: 'http://localhost'").key()).isEqualTo(KeySource.NONE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1:8000",
        "[::1]",
        "10.1.2.3",
        "172.16.0.1",
        "gpu_1",
        "llm.ns.svc.cluster.local"
      })
  void aKeyMayGoUnencryptedToAPrivateHost(String host) {
    assertThat(parse(FREE + "api_key_env: K, base_url: 'http://" + host + "'").key().name())
        .isEqualTo("K");
  }

  @ParameterizedTest
  @ValueSource(strings = {"example.com", "10.example.com", "localhost.example.com", "192.0.2.1"})
  void aKeyGoesUnencryptedElsewhereOnlyOnRequest(String host) {
    String fields = FREE + "api_key_env: K, base_url: ['http://localhost', 'http://" + host + "']";
    assertThatThrownBy(() -> parse(fields)).hasMessageContaining("allow_plain_http");
    assertThat(parse(fields + ", allow_plain_http: true").replicas()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        CLAUDE + "modle: claude-sonnet-5-5 | Did you mean model?",
        CLAUDE + "model: claude-next | prices.input is required",
        CLAUDE
            + "model: m, prices: {input: 1, output: 5, cache_read: 0.1} | prices.cache_write is required",
        CLAUDE
            + "model: m, cache: {ttl: 60m}, prices: {input: 1, output: 5} | prices.cache_write_long is required",
        CLAUDE + "model: claude-sonnet-5-5, prices: {input: -1} | prices.input must be a number",
        CLAUDE + "model: claude-sonnet-5-5, tier: flex | tier cannot be flex",
        CLAUDE + "model: claude-sonnet-5-5, params: {speed: fast} | for these params",
        CLAUDE + "model: claude-sonnet-5-5, api_key: hush | Did you mean api_key_env?",
        CLAUDE + "model: claude-sonnet-5-5, api_key_env: sk-ant-hush | looks like a key",
        CLAUDE
            + "model: claude-sonnet-5-5, api_key_env: hush0123456789abcdef0123456789ab | looks like a key",
        CLAUDE + "model: claude-sonnet-5-5, api_key_env: $hush | bare name",
        CLAUDE + "model: claude-sonnet-5-5, api_key_env: A, api_key_file: b | together",
        OPENAI + "model: gpt-6.2-sol, tier: flex | does not list",
        OPENAI + "model: gpt-6-luna, params: {service_tier: flex} | Set tier: flex",
        OPENAI + "model: gpt-6-luna, params: {stream: true} | params.stream cannot be set",
        OPENAI + "model: gpt-6-luna, params: {n: 2} | params.n cannot be set",
        OPENAI + "model: gpt-6-luna, params: {max_tokens: 9} | prompt.max_output_tokens",
        OPENAI + "model: gpt-6-luna, prices: {batch_factor: 50} | half price is 0.5",
        OPENAI + "model: m, prices: {input: 1, output: 5} | prices.cache_read is required",
        "api: anthropic, base_url: 'https://example.com', model: claude-sonnet-5-5 | prices.input is required",
        FREE + "identity: x | base_url is required",
        FREE + "base_url: [] | at least one",
        FREE + "base_url: 'localhost:8000' | http or https",
        FREE + "base_url: ['http://a', 'http://a/'] | repeats",
        FREE + "base_url: 'https://me:hush@example.com' | credentials",
        FREE + "base_url: 'https://example.com?api-key=hush' | credentials",
      })
  void refusesWithTheKeyAndNoSecret(String fields, String words) {
    assertThatThrownBy(() -> parse(fields))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(words)
        .hasMessageNotContaining("hush");
  }
}
