package dev.warmq.client.dialect;

import static dev.warmq.client.dialect.Samples.CALL;
import static dev.warmq.client.dialect.Samples.body;
import static dev.warmq.client.dialect.Samples.decode;
import static dev.warmq.client.dialect.Samples.dialect;
import static dev.warmq.client.dialect.Samples.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Usage;
import java.net.URI;
import okhttp3.Headers;
import org.junit.jupiter.api.Test;

/** Where servers that speak Chat Completions differ. */
class CompatibleServersTest {
  private static JsonNode sent(String settings) {
    return body(dialect(Api.OPENAI_CHAT, settings), CALL);
  }

  private static Usage usage(String fields) {
    String reply = "\n\n{'usage':{'prompt_tokens':100,'completion_tokens':7" + fields + "}}";
    return decode(dialect(Api.OPENAI_CHAT, ""), 200, quoted(reply)).usage();
  }

  @Test
  void anUnknownServerGetsThePlainestSpellings() {
    JsonNode body = sent("");
    assertThat(body.fieldNames())
        .toIterable()
        .containsOnly("model", "max_tokens", "tools", "response_format", "messages");
    assertThat(body.at("/messages/0")).hasToString(quoted("{'role':'system','content':'RULES'}"));
  }

  @Test
  void anOlderOpenAiModelGetsARoutingKeyAndNoCacheOptions() {
    JsonNode body = sent("vendor: openai\ncache: {mode: automatic}");
    assertThat(body.path("prompt_cache_key").asText()).isEqualTo("route-1");
    assertThat(body.has("max_completion_tokens")).isTrue();
    assertThat(body.has("prompt_cache_options")).isFalse();
  }

  @Test
  void turningCachingOffAtOpenAiAvoidsTheWriteRate() {
    JsonNode body = sent("vendor: openai\ncache: {mode: none}");
    assertThat(body.at("/prompt_cache_options/mode").asText()).isEqualTo("explicit");
    assertThat(body.toString()).doesNotContain("prompt_cache_breakpoint", "prompt_cache_key");
  }

  @Test
  void openRouterGetsASessionAndAnthropicsBreakpoints() {
    JsonNode body = sent("vendor: openrouter");
    assertThat(body.path("session_id").asText()).isEqualTo("route-1");
    assertThat(body.findValues("cache_control")).hasSize(2);
    assertThat(body.toString()).doesNotContain("prompt_cache", "ttl");
  }

  @Test
  void deepSeekGetsJsonMode() {
    assertThat(sent("vendor: deepseek").path("response_format"))
        .hasToString(quoted("{'type':'json_object'}"));
  }

  @Test
  void aNullParamRemovesAField() {
    assertThat(sent("params: {response_format: null}").has("response_format")).isFalse();
  }

  @Test
  void azureTakesItsKeyInItsOwnHeader() {
    assertThat(
            dialect(Api.OPENAI_CHAT, "vendor: azure")
                .headers(URI.create("http://localhost"), new byte[0], new ApiKey("k")))
        .isEqualTo(Headers.of("api-key", "k"));
  }

  @Test
  void readsEachServersCounts() {
    assertThat(usage(",'prompt_cache_hit_tokens':60")).isEqualTo(Usage.of(100, 60, 0, 7));
    assertThat(usage("},'timings':{'cache_n':60")).isEqualTo(Usage.of(100, 60, 0, 7));
    assertThat(usage(",'prompt_tokens_details':null").cacheReported()).isFalse();
    assertThat(usage(",'prompt_tokens_details':{'cached_tokens':101}")).isNull();
    assertThat(
            usage(",'total_tokens':127,'completion_tokens_details':{'reasoning_tokens':20}")
                .output())
        .isEqualTo(27);
    assertThat(usage(",'total_tokens':1107"))
        .extracting(Usage::output, Usage::reasoning)
        .containsExactly(1007L, 1000L);
    assertThat(usage(",'total_tokens':167,'prompt_cache_hit_tokens':60").output()).isEqualTo(7);
  }
}
