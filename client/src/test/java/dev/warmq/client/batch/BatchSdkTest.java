package dev.warmq.client.batch;

import static org.assertj.core.api.Assertions.assertThat;

import com.anthropic.models.ErrorResponse;
import com.anthropic.models.InvalidRequestError;
import com.anthropic.models.messages.batches.MessageBatch;
import com.anthropic.models.messages.batches.MessageBatchCanceledResult;
import com.anthropic.models.messages.batches.MessageBatchExpiredResult;
import com.anthropic.models.messages.batches.MessageBatchIndividualResponse;
import com.anthropic.models.messages.batches.MessageBatchRequestCounts;
import com.anthropic.models.messages.batches.MessageBatchResult;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.genai.Client;
import com.google.genai.types.BatchJob;
import com.google.genai.types.BatchJobSource;
import com.google.genai.types.CreateBatchJobConfig;
import com.google.genai.types.HttpOptions;
import com.google.genai.types.JobState;
import com.openai.models.batches.Batch;
import com.openai.models.batches.BatchCreateParams;
import com.openai.models.batches.BatchError;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Origin;
import dev.warmq.client.dialect.Recorder;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import dev.warmq.client.send.Clerk;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The batch APIs against the vendors' own SDKs. */
class BatchSdkTest {
  private static final ObjectMapper ANTHROPIC = com.anthropic.core.ObjectMappers.jsonMapper();
  private static final ObjectMapper OPENAI = com.openai.core.ObjectMappers.jsonMapper();
  private static final Origin ORIGIN = new Origin("run", "provider", "m", "1", 64);

  /** Our side of one API, pointed at a server with one reply. */
  private static final class Ours implements AutoCloseable {
    final Recorder server;
    final Rest rest;
    final BatchApi api;
    final Parcel parcel;
    final OpenBatch batch;

    Ours(Api format, String basePath, String reply) throws IOException {
      server = new Recorder(reply);
      Provider provider =
          ProviderFile.parse(
              "{api: %s, base_url: '%s%s', model: m, tier: batch, prices: {input: 0, output: 0}}"
                  .formatted(format.key(), server.url(), basePath));
      rest = new Rest(provider, ApiKey.NONE);
      api = BatchApi.of(format, rest);
      parcel =
          new Parcel(
              provider,
              rest.dialect,
              api,
              new Clerk(provider, ApiKey.NONE, ORIGIN, new Random(1)),
              ORIGIN);
      for (String text : List.of("one \"quoted\"\nline", "two")) {
        Segment task = Segment.of(Region.TASK, Role.USER, text);
        parcel.add(new Request(task.digest(), null, List.of(task)), List.of(new Mark(0, false)));
      }
      batch = parcel.seal().at(OpenBatch.Stage.SUBMITTING, "files/f1", null);
    }

    @Override
    public void close() throws IOException {
      parcel.close();
      rest.close();
      server.close();
    }
  }

  @Test
  void anthropicsSdkReadsOurBatchAndWritesWhatWeRead() throws Exception {
    MessageBatch ended =
        MessageBatch.builder()
            .id("msgbatch_1")
            .processingStatus(MessageBatch.ProcessingStatus.ENDED)
            .requestCounts(
                MessageBatchRequestCounts.builder()
                    .processing(0)
                    .succeeded(1)
                    .errored(1)
                    .canceled(0)
                    .expired(0)
                    .build())
            .createdAt(OffsetDateTime.now())
            .expiresAt(OffsetDateTime.now())
            .endedAt(OffsetDateTime.now())
            .archivedAt(Optional.empty())
            .cancelInitiatedAt(Optional.empty())
            .resultsUrl("https://results.invalid/1")
            .build();
    try (Ours ours = new Ours(Api.ANTHROPIC, "", ANTHROPIC.writeValueAsString(ended))) {
      assertThat(ours.api.create(ours.batch, ours.parcel.items)).isEqualTo("msgbatch_1");
      assertThat(ours.server.sent().uri()).hasPath("/v1/messages/batches");
      com.anthropic.models.messages.batches.BatchCreateParams.Body sent =
          ANTHROPIC
              .readValue(
                  ours.server.sent().body(),
                  com.anthropic.models.messages.batches.BatchCreateParams.Body.class)
              .validate();
      assertThat(sent.requests())
          .extracting(item -> item.customId())
          .containsExactly(ours.batch.itemId(0), ours.batch.itemId(1));
      assertThat(sent.requests())
          .allSatisfy(item -> assertThat(item.params()._additionalProperties()).isEmpty());

      BatchApi.Status status = ours.api.status("msgbatch_1");
      assertThat(status.state()).isEqualTo(BatchApi.State.FINISHED);
      assertThat(ours.api.download(status.results().get(0)).uri())
          .isEqualTo(ours.server.url().resolve("/v1/messages/batches/msgbatch_1/results"));

      ErrorResponse error =
          ErrorResponse.builder()
              .error(InvalidRequestError.builder().message("prompt is too long").build())
              .requestId("r1")
              .build();
      BatchApi.Result errored = read(ours, MessageBatchResult.ofErrored(error));
      assertThat(errored.itemId()).isEqualTo("item");
      assertThat(ours.rest.decode(errored.status(), errored.body().toString()).cause())
          .isEqualTo(Cause.TOO_LONG);
      assertThat(
              read(ours, MessageBatchResult.ofExpired(MessageBatchExpiredResult.builder().build()))
                  .unrun())
          .isEqualTo(BatchApi.State.EXPIRED);
      assertThat(
              read(
                      ours,
                      MessageBatchResult.ofCanceled(MessageBatchCanceledResult.builder().build()))
                  .unrun())
          .isEqualTo(BatchApi.State.CANCELLED);
    }
  }

  @ParameterizedTest
  @CsvSource({"OPENAI_CHAT, /v1/chat/completions", "OPENAI_RESPONSES, /v1/responses"})
  void openAisSdkReadsOurBatchAndWritesWhatWeRead(Api format, String endpoint) throws Exception {
    Batch.Builder batch =
        Batch.builder()
            .id("batch_1")
            .completionWindow("24h")
            .createdAt(1)
            .endpoint(endpoint)
            .inputFileId("files/f1");
    Batch expired =
        batch.status(Batch.Status.EXPIRED).outputFileId("out").errorFileId("errors").build();
    try (Ours ours = new Ours(format, "/v1", OPENAI.writeValueAsString(expired))) {
      assertThat(ours.api.create(ours.batch, ours.parcel.items)).isEqualTo("batch_1");
      assertThat(ours.server.sent().uri()).hasPath("/v1/batches");
      BatchCreateParams.Body sent =
          OPENAI.readValue(ours.server.sent().body(), BatchCreateParams.Body.class).validate();
      assertThat(sent._additionalProperties()).isEmpty();
      assertThat(sent.endpoint().asString()).isEqualTo(endpoint);
      assertThat(ours.api.status("batch_1"))
          .isEqualTo(new BatchApi.Status(BatchApi.State.EXPIRED, "", List.of("out", "errors"), 0));
    }
    Batch failed =
        batch
            .status(Batch.Status.FAILED)
            .errors(
                Batch.Errors.builder()
                    .addData(BatchError.builder().code("token_limit_exceeded").build())
                    .build())
            .build();
    try (Ours ours = new Ours(format, "/v1", OPENAI.writeValueAsString(failed))) {
      assertThat(ours.api.status("batch_1").state()).isEqualTo(BatchApi.State.OVER_QUOTA);
    }
  }

  @Test
  void geminisSdkSendsAndReadsAsWeDo() throws Exception {
    String reply =
        "{\"name\": \"batches/b1\", \"metadata\": {\"state\": \"BATCH_STATE_SUCCEEDED\", \"output\": {\"responsesFile\": \"files/out\"}}}";
    try (Ours ours = new Ours(Api.GEMINI, "", reply);
        Client client =
            Client.builder()
                .apiKey("key")
                .httpOptions(
                    HttpOptions.builder()
                        .baseUrl(ours.server.url().toString())
                        .apiVersion("v1beta")
                        .build())
                .build()) {
      client.batches.create(
          "m",
          BatchJobSource.builder().fileName("files/f1").build(),
          CreateBatchJobConfig.builder().displayName(ours.batch.label()).build());
      Recorder.Sent sdk = ours.server.sent();
      assertThat(ours.api.create(ours.batch, ours.parcel.items)).isEqualTo("batches/b1");
      assertThat(ours.server.sent().uri()).isEqualTo(sdk.uri());
      assertThat(Rest.parse(ours.server.sent().body())).isEqualTo(Rest.parse(sdk.body()));

      BatchJob job = client.batches.get("batches/b1", null);
      sdk = ours.server.sent();
      BatchApi.Status status = ours.api.status("batches/b1");
      assertThat(ours.server.sent().uri()).isEqualTo(sdk.uri());
      assertThat(job.state().orElseThrow().knownEnum())
          .isEqualTo(JobState.Known.JOB_STATE_SUCCEEDED);
      assertThat(status)
          .isEqualTo(
              new BatchApi.Status(
                  BatchApi.State.FINISHED,
                  "",
                  List.of(job.dest().orElseThrow().fileName().orElseThrow()),
                  0));
    }
  }

  private static BatchApi.Result read(Ours ours, MessageBatchResult result) throws IOException {
    return ours.api.result(
        Rest.parse(
            ANTHROPIC.writeValueAsString(
                MessageBatchIndividualResponse.builder().customId("item").result(result).build())));
  }
}
