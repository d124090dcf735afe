package dev.warmq.client.dialect;

import static com.anthropic.core.ObjectMappers.jsonMapper;
import static dev.warmq.client.dialect.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.anthropic.models.messages.CacheControlEphemeral;
import com.anthropic.models.messages.CacheCreation;
import com.anthropic.models.messages.ContentBlockParam;
import com.anthropic.models.messages.JsonOutputFormat;
import com.anthropic.models.messages.Message;
import com.anthropic.models.messages.MessageCreateParams;
import com.anthropic.models.messages.OutputConfig;
import com.anthropic.models.messages.OutputTokensDetails;
import com.anthropic.models.messages.StopReason;
import com.anthropic.models.messages.TextBlock;
import com.anthropic.models.messages.TextBlockParam;
import com.anthropic.models.messages.Tool;
import com.anthropic.models.messages.Usage.ServiceTier;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AnthropicSdkTest {
  private final Dialect dialect =
      Samples.dialect(Api.ANTHROPIC, "vendor: anthropic\nparams: {output_config: {effort: low}}");

  private static TextBlockParam.Builder text(String text) {
    return TextBlockParam.builder().text(text);
  }

  private static ContentBlockParam block(TextBlockParam.Builder text) {
    return ContentBlockParam.ofText(text.build());
  }

  @Test
  void sendsWhatTheSdkWould() throws IOException {
    CacheControlEphemeral hour =
        CacheControlEphemeral.builder().ttl(CacheControlEphemeral.Ttl.TTL_1H).build();
    MessageCreateParams sdk =
        MessageCreateParams.builder()
            .model("m")
            .maxTokens(Samples.CAP)
            .addTool(
                Tool.builder()
                    .name("lookup")
                    .description("Finds")
                    .inputSchema(Tool.InputSchema.builder().build())
                    .build())
            .outputConfig(
                OutputConfig.builder()
                    .effort(OutputConfig.Effort.LOW)
                    .format(
                        JsonOutputFormat.builder()
                            .schema(
                                jsonMapper()
                                    .readValue(Samples.SCHEMA, JsonOutputFormat.Schema.class))
                            .build())
                    .build())
            .systemOfTextBlockParams(List.of(text("RULES").cacheControl(hour).build()))
            .addUserMessageOfContentBlockParams(List.of(block(text("IN"))))
            .addAssistantMessageOfContentBlockParams(List.of(block(text("OUT"))))
            .addUserMessageOfContentBlockParams(
                List.of(
                    block(
                        text(Samples.DOCUMENT)
                            .cacheControl(CacheControlEphemeral.builder().build())),
                    block(text("QUESTION"))))
            .build();

    assertThat(Samples.body(dialect, Samples.CALL))
        .isEqualTo(json(jsonMapper().writeValueAsString(sdk._body())));
  }

  @Test
  void readsAReplyThatTheSdkBuilt() throws IOException {
    Message message =
        Message.builder()
            .id("msg_1")
            .model("m")
            .addContent(TextBlock.builder().text("yes").citations(Optional.empty()).build())
            .stopReason(StopReason.END_TURN)
            .container(Optional.empty())
            .diagnostics(Optional.empty())
            .stopDetails(Optional.empty())
            .stopSequence(Optional.empty())
            .usage(
                com.anthropic.models.messages.Usage.builder()
                    .inputTokens(10)
                    .cacheReadInputTokens(60)
                    .cacheCreationInputTokens(30)
                    .cacheCreation(
                        CacheCreation.builder()
                            .ephemeral5mInputTokens(10)
                            .ephemeral1hInputTokens(20)
                            .build())
                    .outputTokens(7)
                    .outputTokensDetails(OutputTokensDetails.builder().thinkingTokens(4).build())
                    .serviceTier(ServiceTier.BATCH)
                    .inferenceGeo(Optional.empty())
                    .serverToolUse(Optional.empty())
                    .speed(Optional.empty())
                    .build())
            .build();

    assertThat(Samples.decode(dialect, 200, jsonMapper().writeValueAsString(message)))
        .extracting(Reply::cause, Reply::text, Reply::requestId, Reply::usage)
        .containsExactly(
            null, "yes", "msg_1", new Usage(100, 60, 30, 20, 7, 4, true, Tier.BATCH, null));
  }
}
