package dev.warmq.client.send;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Origin;
import dev.warmq.client.dialect.Reply;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ClerkTest {
  private static final String PROSE = "The tenant keeps the premises in good repair, as agreed. ";
  private static final Hash GROUP = new Hash(1, 1);

  // A token of either kind costs a millionth of a dollar.
  private Clerk clerk = clerk("");

  @Test
  void theWorstCaseCoversTextThatParamsAdd() {
    clerk = clerk(", params: {instructions: %s}".formatted("word ".repeat(5000)));

    assertThat(reservedTokens(request("", "Go."))).isGreaterThan(5000);
  }

  @Test
  void reservesByTheKindOfText() {
    assertThat(reservedTokens(request(text(400_000), "Go."))).isBetween(160_000L, 200_000L);
    assertThat(reservedTokens(request("1,234.50;".repeat(10_000), "Go."))).isGreaterThan(90_000);
  }

  @Test
  void reservesWhatAReplyCountedInTheSamePrefix() {
    String document = text(400_000);
    rule(request(document, "Who signs?"), "a", Usage.of(100_000, 0, 0, 1));

    assertThat(reservedTokens(request(document, "When?"))).isBetween(100_000L, 100_050L);
    assertThat(reservedTokens(request("Another. " + document, "When?"))).isGreaterThan(160_000);
  }

  @Test
  void learnsThatTextIsDenserThanItSeems() {
    rule(request("acgt".repeat(25_000), "Go."), "a", Usage.of(70_000, 0, 0, 1));

    assertThat(reservedTokens(request("tgca".repeat(50_000), "Go."))).isGreaterThan(140_000);
  }

  @Test
  void learnsFromTheFirstReplyThatTheServerBillsBeyondTheCap() {
    assertThat(clerk.bound().overrun()).isPositive();
    rule(request("", "Go."), "a", Usage.of(5, 0, 0, 6000));

    assertThat(clerk.bound().overrun()).isZero();
    assertThat(reservedTokens(request("", "Go on."))).isGreaterThan(6000);
  }

  @Test
  void anEmptyReplyIsNoAnswer() {
    assertThat(rule(request("", "Go."), " \n", Usage.of(5, 0, 0, 1))).isEqualTo(Cause.INVALID);
  }

  @Test
  void aReplyToACutPromptIsNoAnswer() {
    String document = text(160_000);

    assertThat(rule(request(document, "Who?"), "a", counting(2048))).isEqualTo(Cause.TOO_LONG);
    // The next question finds the cut text in the cache, and is counted without it.
    assertThat(rule(request(document, "When?"), "a", counting(9))).isEqualTo(Cause.TOO_LONG);
    assertThat(rule(request(text(4000), "Who?"), "a", counting(900))).isNull();
  }

  @Test
  void aCountWithoutTheCachedTokensIsNoCut() {
    String document = text(160_000);

    assertThat(rule(request(document, "Who?"), "a", counting(9))).isNull();
    assertThat(rule(request(document, text(8000)), "a", counting(2048))).isNull();
    assertThat(rule(request("Another. " + document, "Who?"), "a", counting(40_000))).isNull();
    assertThat(rule(request("", document + "Who?"), "a", counting(2048))).isNull();
  }

  @Test
  void textThatTakesFewTokensIsNoCut() {
    String padded = ("Total" + " ".repeat(200) + "-".repeat(200) + "\n").repeat(400);

    assertThat(rule(request(padded, "Who?"), "a", counting(4000))).isNull();
  }

  private static Clerk clerk(String more) {
    Provider provider =
        ProviderFile.parse(
            """
            {api: openai-responses, base_url: 'http://127.0.0.1:1/v1', model: m,
             prices: {input: 1, cache_read: 0.1, output: 1}%s}"""
                .formatted(more));
    return new Clerk(provider, ApiKey.NONE, new Origin("r", "p", "m", "1", 10), new Random(1));
  }

  private static String text(int bytes) {
    return PROSE.repeat(bytes / PROSE.length());
  }

  private static Request request(String document, String task) {
    Segment question = Segment.of(Region.TASK, Role.USER, task);
    return new Request(
        question.digest(),
        GROUP,
        document.isEmpty()
            ? List.of(question)
            : List.of(Segment.of(Region.CONTEXT, Role.USER, document), question));
  }

  /** The usage of a server that says nothing of its cache. */
  private static Usage counting(long input) {
    return new Usage(input, 0, 0, 0, 1, 0, false, null, null);
  }

  private long reservedTokens(Request request) {
    return clerk.begin("id", request, false).worstCase().movePointRight(6).longValue();
  }

  private Cause rule(Request request, String text, Usage usage) {
    Reply reply = new Reply(null, text, false, "", usage, null, null, Reply.Quota.UNSTATED);
    return clerk.rule(clerk.begin("id", request, false), request, reply, false).cause();
  }
}
