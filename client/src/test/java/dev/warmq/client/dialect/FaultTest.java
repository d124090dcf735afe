package dev.warmq.client.dialect;

import static dev.warmq.client.dialect.Samples.decode;
import static dev.warmq.client.dialect.Samples.dialect;
import static dev.warmq.client.dialect.Samples.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.call.Cause;
import dev.warmq.client.provider.Api;
import dev.warmq.client.provider.ApiKey;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultTest {
  private final Dialect dialect = dialect(Api.OPENAI_CHAT, "");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          307 | FATAL       | ``
          400 | REJECTED    | {'error':{'type':'invalid_request_error','message':'Unknown field'}}
          400 | REJECTED    | {'error':{'message':'Invalid value in: the rent is 90 per day'}}
          400 | TOO_LONG    | {'error':{'type':'invalid_request_error','message':'prompt is too long: 9 > 8'}}
          400 | TOO_LONG    | {'error':{'code':'context_length_exceeded'}}
          400 | TOO_LONG    | {'error':{'code':400,'type':'exceed_context_size_error'}}
          400 | TOO_LONG    | {'object':'error','message':'The maximum context length is 4096 tokens'}
          400 | TOO_LONG    | {'message':'Input is too long for requested model.'}
          400 | TOO_LONG    | {'error':{'message':'The input token count (9) exceeds the maximum'}}
          400 | REFUSED     | {'error':{'code':'content_filter'}}
          400 | FATAL       | {'error':{'message':'You have reached your specified API usage limits'}}
          400 | FATAL       | {'error':{'message':'Your credit balance is too low'}}
          400 | FATAL       | {'error':{'details':[{'reason':'API_KEY_INVALID'}]}}
          400 | FATAL       | {'message':'The provided model identifier is invalid.'}
          401 | FATAL       | {'error':'Unauthorized'}
          402 | FATAL       | {'error':{'message':'Insufficient Balance'}}
          403 | REJECTED    | <html>Forbidden</html>
          403 | REJECTED    | {'error':{'type':'permission_error','message':'Request blocked.'}}
          403 | FATAL       | {'message':'The security token included in the request is invalid.'}
          400 | REJECTED    | {'error':{'message':'Invalid input: I get authentication_error'}}
          400 | REJECTED    | {'error':{'message':'Cannot parse “my credit balance is too low”'}}
          403 | REFUSED     | {'error':{'message':'Your input was flagged for violence'}}
          404 | FATAL       | {'error':{'type':'not_found_error'}}
          408 | UNAVAILABLE | ``
          409 | UNAVAILABLE | {'error':{'type':'conflict_error'}}
          413 | TOO_LONG    | <html>Too large</html>
          422 | REJECTED    | {'detail':[{'msg':'field required'}]}
          424 | UNAVAILABLE | {'message':'The model failed'}
          429 | THROTTLED   | {'error':{'code':'slow_down'}}
          429 | THROTTLED   | {'error':{'code':'resource_unavailable'}}
          429 | THROTTLED   | {'error':{'message':'You exceeded your current quota, check your billing'}}
          429 | TOO_LONG    | {'error':{'message':'Request too large for m on tokens per min'}}
          429 | FATAL       | {'error':{'type':'insufficient_quota'}}
          429 | FATAL       | {'error':{'code':'project_spend_limit_exceeded'}}
          429 | FATAL       | {'error':{'details':{'error_code':'enforced_spend_limit_reached'}}}
          429 | FATAL       | {'error':{'details':[{'violations':[{'quotaId':'RequestsPerDayPerProject'}]}]}}
          429 | FATAL       | {'message':'Too many tokens per day, please wait'}
          502 | UNAVAILABLE | <html>Bad gateway</html>
          529 | UNAVAILABLE | {'error':{'type':'overloaded_error'}}
          200 | FATAL       | {'error':{'code':402,'message':'No credit'}}
          200 | THROTTLED   | {'status':'failed','error':{'code':'rate_limit_exceeded'}}
          200 | REFUSED     | {'status':'failed','error':{'code':'invalid_prompt'}}
          200 | UNAVAILABLE | {'status':'failed','error':{'code':'server_error'}}
          200 | UNAVAILABLE | {'choices':[{'message':{'content':'a'},'finish_reason':'aborted'}]}
          200 | REFUSED     | {'choices':[{'message':{'refusal':'No'},'finish_reason':'stop'}]}
          200 | TRUNCATED   | {'choices':[{'message':{'content':null},'finish_reason':'length'}]}
          200 | INVALID     | {'choices':[{'message':{'tool_calls':[{'function':{'arguments':'{'}}]}}]}
          """)
  void classifies(int status, Cause cause, String body) {
    Reply reply = decode(dialect, status, quoted(body));
    assertThat(reply.cause()).isEqualTo(cause);
    assertThat(reply.detail()).isNotBlank();
    assertThat(reply.usage()).isNull();
  }

  @Test
  void hidesASessionTokenThatAwsEchoes() {
    String body =
        "{'message':'The Canonical String should have been x-amz-security-token:Fw+oG/x=='}";

    assertThat(decode(dialect, 403, quoted(body)).detail())
        .endsWith("x-amz-security-token:[hidden]");
  }

  @Test
  void obeysAdviceOnRetrying() {
    assertThat(decode(dialect, 400, "", "x-should-retry", "true").cause())
        .isEqualTo(Cause.UNAVAILABLE);
    assertThat(decode(dialect, 500, "", "x-should-retry", "false").cause())
        .isEqualTo(Cause.REJECTED);
  }

  @Test
  void flexWaitsForCapacity() {
    assertThat(decode(dialect(Api.GEMINI, "tier: flex"), 503, "").cause())
        .isEqualTo(Cause.THROTTLED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "retry-after | 7 | PT7S",
        "retry-after | 0.25 | PT0.25S",
        "retry-after-ms | 1500 | PT1.5S",
        "retry-after | Mon, 04 Jan 2027 10:00:30 GMT | PT30S",
        "retry-after | Mon, 04 Jan 2027 09:00:00 GMT | PT0S",
        "retry-after | 999999999999 | PT24H",
        "retry-after | soon |"
      })
  void readsTheWait(String header, String value, Duration wait) {
    assertThat(
            decode(dialect, 429, "", header, value, "date", "Mon, 04 Jan 2027 10:00:00 GMT")
                .retryAfter())
        .isEqualTo(wait);
  }

  @Test
  void readsGeminisWaitFromTheBody() {
    assertThat(
            decode(dialect, 429, quoted("{'error':{'details':[{'retryDelay':'45.8s'}]}}"))
                .retryAfter())
        .isEqualTo(Duration.ofMillis(45_800));
  }

  @Test
  void readsLimitsAndTheRequestId() {
    Reply reply =
        decode(
            dialect,
            429,
            "",
            "anthropic-ratelimit-requests-limit",
            "50",
            "x-ratelimit-limit-tokens",
            "9000",
            "x-ratelimit-limit-project-tokens",
            "4000",
            "anthropic-ratelimit-output-tokens-limit",
            "-1",
            "x-request-id",
            "req-1");
    assertThat(reply.quota()).isEqualTo(new Reply.Quota(50, 4000, 0));
    assertThat(reply.requestId()).isEqualTo("req-1");
  }

  @Test
  void aLongDetailIsNeverCutInsideAnEchoedKey() {
    ApiKey key = new ApiKey("sk-hush-0123456789");
    for (int before = 220; before < 260; before++) {
      String detail =
          decode(dialect, 401, "a ".repeat(before) + key.secret() + " b".repeat(900)).detail();
      assertThat(detail.length()).isBetween(450, 510);
      assertThat(key.scrub(detail)).doesNotContain("sk-");
    }
  }
}
