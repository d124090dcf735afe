package dev.warmq.client.dialect;

import static com.openai.core.ObjectMappers.jsonMapper;
import static org.assertj.core.api.Assertions.assertThat;

import com.openai.models.chat.completions.ChatCompletion;
import com.openai.models.chat.completions.ChatCompletionCreateParams;
import com.openai.models.chat.completions.ChatCompletionMessage;
import com.openai.models.completions.CompletionUsage;
import com.openai.models.responses.Response;
import com.openai.models.responses.ResponseCreateParams;
import com.openai.models.responses.ResponseOutputMessage;
import com.openai.models.responses.ResponseOutputText;
import com.openai.models.responses.ResponseStatus;
import com.openai.models.responses.ResponseUsage;
import com.openai.models.responses.ResponseUsage.InputTokensDetails;
import com.openai.models.responses.ToolChoiceOptions;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class OpenAiSdkTest {
  private static final String SETTINGS = "vendor: azure\ntier: flex\ncache: {mode: explicit}";

  /** The SDK's models print the fields that they do not know under this name. */
  private static final Pattern UNKNOWN_FIELD = Pattern.compile("additionalProperties=\\{(\\w+)=");

  private final Dialect chat =
      Dialects.of(Samples.provider(Api.OPENAI_CHAT, "gpt-6-luna", SETTINGS));
  private final Dialect responses =
      Dialects.of(Samples.provider(Api.OPENAI_RESPONSES, "gpt-6-luna", SETTINGS));

  /** Only the tool's parameters and the answer's schema, which are free-form, may be unknown. */
  private static void assertOnlySchemasAreUnknown(Object body) {
    assertThat(UNKNOWN_FIELD.matcher(body.toString()).results().map(field -> field.group(1)))
        .containsExactlyInAnyOrder("type", "additionalProperties");
  }

  @Test
  void theSdkKnowsEveryFieldOfAChatRequest() throws IOException {
    ChatCompletionCreateParams.Body body =
        jsonMapper()
            .readValue(chat.encode(Samples.CALL), ChatCompletionCreateParams.Body.class)
            .validate();

    assertOnlySchemasAreUnknown(body);
    assertThat(body.maxCompletionTokens()).contains((long) Samples.CAP);
    assertThat(body.serviceTier()).contains(ChatCompletionCreateParams.ServiceTier.FLEX);
    assertThat(body.promptCacheKey()).contains("route-1");
    assertThat(body.promptCacheOptions()).isPresent();
    assertThat(body.responseFormat().orElseThrow().asJsonSchema().jsonSchema().strict())
        .contains(true);
    assertThat(body.messages().get(3).asUser().content().asArrayOfContentParts())
        .extracting(part -> part.asText().promptCacheBreakpoint().isPresent())
        .containsExactly(true, false);
  }

  @Test
  void theSdkKnowsEveryFieldOfAResponsesRequest() throws IOException {
    ResponseCreateParams.Body body =
        jsonMapper()
            .readValue(responses.encode(Samples.CALL), ResponseCreateParams.Body.class)
            .validate();

    assertOnlySchemasAreUnknown(body);
    assertThat(body.store()).contains(false);
    assertThat(body.maxOutputTokens()).contains((long) Samples.CAP);
    assertThat(body.text().orElseThrow().format().orElseThrow().asJsonSchema().strict())
        .contains(true);
    assertThat(body.input().orElseThrow().toString()).contains("ttl=12h");
  }

  @Test
  void readsAChatReplyThatTheSdkBuilt() throws IOException {
    ChatCompletion completion =
        ChatCompletion.builder()
            .id("chat_1")
            .created(1)
            .model("m")
            .serviceTier(ChatCompletion.ServiceTier.FLEX)
            .addChoice(
                ChatCompletion.Choice.builder()
                    .index(0)
                    .logprobs(Optional.empty())
                    .finishReason(ChatCompletion.Choice.FinishReason.STOP)
                    .message(
                        ChatCompletionMessage.builder()
                            .content("yes")
                            .refusal(Optional.empty())
                            .build())
                    .build())
            .usage(
                CompletionUsage.builder()
                    .promptTokens(100)
                    .completionTokens(7)
                    .totalTokens(107)
                    .promptTokensDetails(
                        CompletionUsage.PromptTokensDetails.builder()
                            .cachedTokens(60)
                            .cacheWriteTokens(30)
                            .build())
                    .completionTokensDetails(
                        CompletionUsage.CompletionTokensDetails.builder()
                            .reasoningTokens(4)
                            .build())
                    .build())
            .build();

    assertThat(Samples.decode(chat, 200, jsonMapper().writeValueAsString(completion)))
        .extracting(Reply::cause, Reply::text, Reply::usage)
        .containsExactly(null, "yes", new Usage(100, 60, 30, 0, 7, 4, true, Tier.FLEX, null));
  }

  @Test
  void readsAResponseThatTheSdkBuilt() throws IOException {
    InputTokensDetails input =
        InputTokensDetails.builder()
            .cachedTokens(60)
            .cacheWriteTokens(30)
            .cacheWriteTokensDetails(
                InputTokensDetails.CacheWriteTokensDetails.builder()
                    .ttl30mTokens(10)
                    .ttl12hTokens(20)
                    .build())
            .build();
    Response response =
        Response.builder()
            .id("resp_1")
            .createdAt(1)
            .model("m")
            .status(ResponseStatus.COMPLETED)
            .serviceTier(Response.ServiceTier.DEFAULT)
            .addOutput(
                ResponseOutputMessage.builder()
                    .id("msg_1")
                    .status(ResponseOutputMessage.Status.COMPLETED)
                    .addContent(
                        ResponseOutputText.builder().text("yes").annotations(List.of()).build())
                    .build())
            .usage(
                ResponseUsage.builder()
                    .inputTokens(100)
                    .inputTokensDetails(input)
                    .outputTokens(7)
                    .outputTokensDetails(
                        ResponseUsage.OutputTokensDetails.builder().reasoningTokens(4).build())
                    .totalTokens(107)
                    .build())
            .accessPrograms(Optional.empty())
            .error(Optional.empty())
            .incompleteDetails(Optional.empty())
            .instructions(Optional.empty())
            .metadata(Optional.empty())
            .temperature(Optional.empty())
            .topP(Optional.empty())
            .parallelToolCalls(true)
            .toolChoice(ToolChoiceOptions.AUTO)
            .tools(List.of())
            .build();

    assertThat(Samples.decode(responses, 200, jsonMapper().writeValueAsString(response)))
        .extracting(Reply::cause, Reply::text, Reply::usage)
        .containsExactly(null, "yes", new Usage(100, 60, 30, 20, 7, 4, true, Tier.STANDARD, null));
  }
}
