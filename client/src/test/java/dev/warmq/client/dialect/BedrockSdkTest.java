package dev.warmq.client.dialect;

import static dev.warmq.client.dialect.Samples.json;
import static dev.warmq.client.dialect.Samples.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.document.Document;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.bedrockruntime.BedrockRuntimeClient;
import software.amazon.awssdk.services.bedrockruntime.model.CachePointBlock;
import software.amazon.awssdk.services.bedrockruntime.model.CachePointType;
import software.amazon.awssdk.services.bedrockruntime.model.CacheTTL;
import software.amazon.awssdk.services.bedrockruntime.model.ContentBlock;
import software.amazon.awssdk.services.bedrockruntime.model.ConversationRole;
import software.amazon.awssdk.services.bedrockruntime.model.ConverseRequest;
import software.amazon.awssdk.services.bedrockruntime.model.ConverseResponse;
import software.amazon.awssdk.services.bedrockruntime.model.Message;
import software.amazon.awssdk.services.bedrockruntime.model.OutputFormatType;
import software.amazon.awssdk.services.bedrockruntime.model.ServiceTierType;
import software.amazon.awssdk.services.bedrockruntime.model.SystemContentBlock;
import software.amazon.awssdk.services.bedrockruntime.model.TokenUsage;
import software.amazon.awssdk.services.bedrockruntime.model.Tool;
import software.amazon.awssdk.services.bedrockruntime.model.ToolInputSchema;

class BedrockSdkTest {
  private static final String MODEL =
      "arn:aws:bedrock:us-east-1:1:inference-profile/anthropic.m-v1:0";
  private static final String SECRET = "made-up-secret";

  /** The credential chain looks here first, and so never gets to anything outside the test. */
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "aws.accessKeyId", "MADEUP",
          "aws.secretAccessKey", SECRET,
          "aws.sessionToken", "made-up-token",
          "aws.disableEc2Metadata", "true");

  private static final String REPLY =
      quoted(
          "{'output':{'message':{'role':'assistant','content':[{'text':'yes'}]}},'stopReason':'end_turn',"
              + "'serviceTier':{'type':'flex'},'usage':{'inputTokens':10,'cacheReadInputTokens':60,"
              + "'cacheWriteInputTokens':30,'outputTokens':7,'totalTokens':107,"
              + "'cacheDetails':[{'ttl':'1h','inputTokens':20},{'ttl':'5m','inputTokens':10}]}}");

  private static Recorder.Sent sdkRequest;
  private static ConverseResponse sdkReply;

  private final Dialect dialect =
      Dialects.of(Samples.provider(Api.BEDROCK, MODEL, "tier: flex\naws_region: us-east-1"));

  @BeforeAll
  static void callThroughTheSdk() throws IOException {
    PROPERTIES.forEach(System::setProperty);
    try (Recorder server = new Recorder(REPLY);
        BedrockRuntimeClient client =
            BedrockRuntimeClient.builder()
                .region(Region.US_EAST_1)
                .endpointOverride(server.url())
                .build()) {
      sdkReply = client.converse(request());
      sdkRequest = server.sent();
    }
  }

  @AfterAll
  static void forgetCredentials() {
    PROPERTIES.keySet().forEach(System::clearProperty);
  }

  @Test
  void sendsWhatTheSdksClientDoes() {
    assertThat(Samples.body(dialect, Samples.CALL)).isEqualTo(json(sdkRequest.body()));
    assertThat(dialect.endpoint(sdkRequest.uri().resolve("/"))).isEqualTo(sdkRequest.uri());
  }

  @Test
  void signsAsTheSdksClientDoes() throws GeneralSecurityException {
    byte[] body = dialect.encode(Samples.CALL);
    var headers = dialect.headers(sdkRequest.uri(), body, ApiKey.NONE);

    assertSigned(sdkRequest);
    assertSigned(new Recorder.Sent(sdkRequest.uri(), headers, new String(body, UTF_8)));
    assertThat(headers.get("Host")).isEqualTo(sdkRequest.headers().get("Host"));
    assertThat(headers.get("X-Amz-Security-Token")).isEqualTo("made-up-token");
  }

  @Test
  void readsAReplyAsTheSdkDoes() {
    Reply reply = Samples.decode(dialect, 200, REPLY);
    TokenUsage sdk = sdkReply.usage();

    assertThat(reply.text()).isEqualTo(sdkReply.output().message().content().get(0).text());
    assertThat(sdkReply.serviceTier().type()).isEqualTo(ServiceTierType.FLEX);
    assertThat(sdk.cacheDetails().get(0).ttl()).isEqualTo(CacheTTL.VALUE_1_H);
    assertThat(reply.usage())
        .isEqualTo(
            new Usage(
                sdk.totalTokens() - sdk.outputTokens(),
                sdk.cacheReadInputTokens(),
                sdk.cacheWriteInputTokens(),
                sdk.cacheDetails().get(0).inputTokens(),
                sdk.outputTokens(),
                0,
                true,
                Tier.FLEX,
                null));
  }

  private static ConverseRequest request() {
    CachePointBlock point = CachePointBlock.builder().type(CachePointType.DEFAULT).build();
    ToolInputSchema input =
        ToolInputSchema.fromJson(Document.mapBuilder().putString("type", "object").build());
    return ConverseRequest.builder()
        .modelId(MODEL)
        .inferenceConfig(config -> config.maxTokens(Samples.CAP))
        .serviceTier(tier -> tier.type(ServiceTierType.FLEX))
        .toolConfig(
            config ->
                config.tools(
                    Tool.fromToolSpec(
                        tool -> tool.name("lookup").description("Finds").inputSchema(input))))
        .outputConfig(
            config ->
                config.textFormat(
                    format ->
                        format
                            .type(OutputFormatType.JSON_SCHEMA)
                            .structure(
                                shape ->
                                    shape.jsonSchema(
                                        schema -> schema.name("answer").schema(Samples.SCHEMA)))))
        .system(
            SystemContentBlock.fromText("RULES"),
            SystemContentBlock.fromCachePoint(point.toBuilder().ttl(CacheTTL.VALUE_1_H).build()))
        .messages(
            turn(ConversationRole.USER, ContentBlock.fromText("IN")),
            turn(ConversationRole.ASSISTANT, ContentBlock.fromText("OUT")),
            turn(
                ConversationRole.USER,
                ContentBlock.fromText(Samples.DOCUMENT),
                ContentBlock.fromCachePoint(point),
                ContentBlock.fromText("QUESTION")))
        .build();
  }

  private static Message turn(ConversationRole role, ContentBlock... content) {
    return Message.builder().role(role).content(content).build();
  }

  /** Checks a signature as the server would. */
  private static void assertSigned(Recorder.Sent sent) throws GeneralSecurityException {
    Matcher claim =
        Pattern.compile(
                "AWS4-HMAC-SHA256 Credential=MADEUP/(\\d+/us-east-1/bedrock/aws4_request), SignedHeaders=(.+), Signature=(.+)")
            .matcher(sent.headers().get("Authorization"));
    assertThat(claim.matches()).isTrue();
    StringBuilder headers = new StringBuilder();
    for (String name : claim.group(2).split(";")) {
      headers.append(name).append(':').append(sent.headers().get(name)).append('\n');
    }
    String path = sent.uri().getRawPath().replace("%", "%25");
    String request =
        String.join("\n", "POST", path, "", headers, claim.group(2), sha256(sent.body()));
    byte[] key = ("AWS4" + SECRET).getBytes(UTF_8);
    for (String part : claim.group(1).split("/")) {
      key = hmac(key, part);
    }
    String signed =
        String.join(
            "\n",
            "AWS4-HMAC-SHA256",
            sent.headers().get("X-Amz-Date"),
            claim.group(1),
            sha256(request));
    assertThat(claim.group(3)).isEqualTo(HexFormat.of().formatHex(hmac(key, signed)));
  }

  private static String sha256(String text) throws GeneralSecurityException {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(UTF_8));
  }
}
