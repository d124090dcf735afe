package dev.warmq.client.dialect;

import static dev.warmq.client.dialect.Samples.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.genai.Client;
import com.google.genai.types.BlockedReason;
import com.google.genai.types.CachedContent;
import com.google.genai.types.CachedContentUsageMetadata;
import com.google.genai.types.Candidate;
import com.google.genai.types.Content;
import com.google.genai.types.CreateCachedContentConfig;
import com.google.genai.types.FinishReason;
import com.google.genai.types.FunctionDeclaration;
import com.google.genai.types.GenerateContentConfig;
import com.google.genai.types.GenerateContentResponse;
import com.google.genai.types.GenerateContentResponsePromptFeedback;
import com.google.genai.types.GenerateContentResponseUsageMetadata;
import com.google.genai.types.HttpOptions;
import com.google.genai.types.Part;
import com.google.genai.types.ServiceTier;
import com.google.genai.types.Tool;
import com.google.genai.types.TrafficType;
import com.google.genai.types.UpdateCachedContentConfig;
import dev.warmq.client.call.Cause;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;

class GeminiSdkTest {
  private final Provider provider = Samples.provider(Api.GEMINI, "tier: flex");
  private final Dialect dialect = Dialects.of(provider);

  private static Content turn(String role, String... texts) {
    return Content.builder()
        .role(role)
        .parts(Stream.of(texts).map(Part::fromText).toList())
        .build();
  }

  @Test
  void sendsWhatTheSdksClientDoes() throws IOException {
    GenerateContentConfig config =
        GenerateContentConfig.builder()
            .maxOutputTokens(Samples.CAP)
            .serviceTier(ServiceTier.Known.FLEX)
            .responseMimeType("application/json")
            .responseJsonSchema(json(Samples.SCHEMA))
            .systemInstruction(Content.builder().parts(Part.fromText("RULES")))
            .tools(
                Tool.builder()
                    .functionDeclarations(
                        FunctionDeclaration.builder()
                            .name("lookup")
                            .description("Finds")
                            .parametersJsonSchema(Map.of("type", "object"))))
            .build();
    try (Recorder server = new Recorder("{}");
        Client client =
            Client.builder()
                .apiKey("key")
                .httpOptions(HttpOptions.builder().baseUrl(server.url().toString()).build())
                .build()) {
      client.models.generateContent(
          "m",
          List.of(
              turn("user", "IN"), turn("model", "OUT"), turn("user", Samples.DOCUMENT, "QUESTION")),
          config);

      Recorder.Sent sdk = server.sent();
      assertThat(Samples.body(dialect, Samples.CALL)).isEqualTo(json(sdk.body()));
      URI stable = server.url().resolve("/v1");
      assertThat(Dialects.of(provider.withReplicas(List.of(stable))).endpoint(stable))
          .isEqualTo(sdk.uri());
      assertThat(dialect.endpoint(server.url())).hasPath("/v1beta/models/m:generateContent");
      assertThat(dialect.headers(sdk.uri(), new byte[0], new ApiKey("key")))
          .singleElement()
          .satisfies(
              header ->
                  assertThat(sdk.headers().get(header.getFirst())).isEqualTo(header.getSecond()));
    }
  }

  @Test
  void storesAndReadsCachedContentsAsTheSdksClientDoes() throws IOException {
    CachedContents ours = new CachedContents(provider);
    int document = Samples.CALL.request().segments().size() - 2;
    Tool lookup =
        Tool.builder()
            .functionDeclarations(
                FunctionDeclaration.builder()
                    .name("lookup")
                    .description("Finds")
                    .parametersJsonSchema(Map.of("type", "object")))
            .build();
    String reply =
        CachedContent.builder()
            .name("cachedContents/c1")
            .usageMetadata(CachedContentUsageMetadata.builder().totalTokenCount(4200))
            .build()
            .toJson();
    try (Recorder server = new Recorder(reply);
        Client client =
            Client.builder()
                .apiKey("key")
                .httpOptions(
                    HttpOptions.builder()
                        .baseUrl(server.url().toString())
                        .apiVersion("v1beta")
                        .build())
                .build()) {
      HttpUrl calls = HttpUrl.get(dialect.endpoint(server.url()).toString());
      Duration ttl = provider.cache().ttl();
      client.caches.create(
          "m",
          CreateCachedContentConfig.builder()
              .ttl(ttl)
              .tools(lookup)
              .systemInstruction(Content.builder().parts(Part.fromText("RULES")))
              .contents(turn("user", "IN"), turn("model", "OUT"), turn("user", Samples.DOCUMENT))
              .build());
      assertThat(Json.read(ours.creation(Samples.CALL, document)))
          .isEqualTo(json(server.sent().body()));
      assertThat(ours.address(calls, null).uri()).isEqualTo(server.sent().uri());
      assertThat(ours.created(reply.getBytes(UTF_8)))
          .isEqualTo(new CachedContents.Created("cachedContents/c1", 4200));

      client.caches.update(
          "cachedContents/c1", UpdateCachedContentConfig.builder().ttl(ttl).build());
      assertThat(Json.read(ours.renewal())).isEqualTo(json(server.sent().body()));
      assertThat(ours.address(calls, "cachedContents/c1").uri()).isEqualTo(server.sent().uri());

      client.models.generateContent(
          "m",
          turn("user", "QUESTION"),
          GenerateContentConfig.builder()
              .cachedContent("cachedContents/c1")
              .maxOutputTokens(Samples.CAP)
              .serviceTier(ServiceTier.Known.FLEX)
              .responseMimeType("application/json")
              .responseJsonSchema(json(Samples.SCHEMA))
              .build());
      assertThat(json(new String(ours.reading(Samples.CALL, document, "cachedContents/c1"), UTF_8)))
          .isEqualTo(json(server.sent().body()));
    }
  }

  @Test
  void readsRepliesThatTheSdkBuilt() {
    GenerateContentResponse answered =
        GenerateContentResponse.builder()
            .responseId("r1")
            .candidates(
                Candidate.builder()
                    .content(turn("model", "yes"))
                    .finishReason(FinishReason.Known.STOP))
            .usageMetadata(
                GenerateContentResponseUsageMetadata.builder()
                    .promptTokenCount(100)
                    .cachedContentTokenCount(60)
                    .candidatesTokenCount(3)
                    .thoughtsTokenCount(4)
                    .trafficType(TrafficType.Known.ON_DEMAND_FLEX))
            .build();
    GenerateContentResponse blocked =
        GenerateContentResponse.builder()
            .promptFeedback(
                GenerateContentResponsePromptFeedback.builder()
                    .blockReason(BlockedReason.Known.SAFETY))
            .build();

    assertThat(Samples.decode(dialect, 200, answered.toJson()))
        .extracting(Reply::cause, Reply::text, Reply::requestId, Reply::usage)
        .containsExactly(null, "yes", "r1", new Usage(100, 60, 0, 0, 7, 4, true, Tier.FLEX, null));
    assertThat(Samples.decode(dialect, 200, blocked.toJson()).cause()).isEqualTo(Cause.REFUSED);
  }
}
