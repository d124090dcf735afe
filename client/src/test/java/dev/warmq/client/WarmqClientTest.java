package dev.warmq.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.simulator.Fault;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WarmqClientTest {
  private static final String TERMS =
      """
      api: anthropic
      base_url: %s
      vendor: anthropic
      model: m
      limits: {concurrency: 4}
      cache: {mode: explicit, ttl: 5m, min_tokens: 128}
      prices: {input: 2, cache_read: 0.2, cache_write: 2.5, output: 10}
      """;
  private static final String SCHEMA =
      """
      {"type": "object", "properties": {"answer": {"type": "string"}},
       "required": ["answer"], "additionalProperties": false}
      """;
  // Six documents, in an order that never has one twice in a row.
  private static final List<Question> QUESTIONS =
      IntStream.range(0, 60)
          .mapToObj(
              i -> Question.about(("Lease " + i % 6 + ". ").repeat(400), "Question " + i + "?"))
          .toList();

  private final SimulatedProvider server =
      SimulatedProvider.start(
              ProviderFile.parse(TERMS.formatted("http://127.0.0.1:1")), Traits.instant())
          .answerWith(prompt -> answerTo(prompt.texts().get(prompt.texts().size() - 1)));
  private final WarmqClient client =
      WarmqClient.fromYaml(TERMS.formatted(server.baseUrl()))
          .system("Answer from the lease.")
          .schema(SCHEMA)
          .maxOutputTokens(50);

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void answersInTheCallersOrderFromAWarmCacheAndAsksEqualQuestionsOnce() {
    List<Question> twice = new ArrayList<>(QUESTIONS);
    twice.addAll(QUESTIONS);

    Answers answers = client.ask(twice);

    assertThat(answers.answers())
        .extracting(Answers.Answer::text)
        .isEqualTo(twice.stream().map(question -> answerTo(question.task())).toList());
    assertThat(answers.stop()).isNull();
    assertThat(answers.costUsd()).isEqualByComparingTo(server.books().bill());
    assertThat(server.books().calls()).isEqualTo(60);
    assertThat(server.books().cachedShare()).isGreaterThan(0.85);
    assertThat(client.ask(List.of()).answers()).isEmpty();
  }

  @Test
  void retriesAnInvalidAnswerAndFailsOnlyTheRefusedQuestion() {
    server.faults().at(Fault.GARBLED, 3).refuseOn("Question 59?");

    Answers answers = client.ask(QUESTIONS);

    assertThat(answers.answers().subList(0, 59)).allMatch(answer -> answer.text() != null);
    assertThat(answers.answers().get(59).text()).isNull();
    assertThat(answers.answers().get(59).failure().cause()).isEqualTo(Cause.REFUSED);
    assertThat(answers.costUsd()).isEqualByComparingTo(server.books().bill());
  }

  @Test
  void stopsWithinItsBudgetAndSaysWhatIsLeft() {
    Answers first = client.budgetUsd(0.025).ask(QUESTIONS);

    assertStoppedWithAllThatWasPaidFor(first, Stop.Reason.BUDGET);
    assertThat(server.books().bill()).isLessThanOrEqualTo(new BigDecimal("0.025"));
    assertThat(client.ask(first.pending()).pending()).isEmpty();
    assertThat(server.books().calls()).isEqualTo(60);
  }

  @Test
  void anInterruptWaitsForTheCallsInFlightAndStaysSet() {
    server.atCall(10, Thread.currentThread()::interrupt);

    Answers answers = client.ask(QUESTIONS);

    assertThat(Thread.interrupted()).isTrue();
    assertStoppedWithAllThatWasPaidFor(answers, Stop.Reason.REQUESTED);
  }

  @Test
  void spentCreditLeavesTheRestPending() {
    server.faults().credit(new BigDecimal("0.01"));

    assertStoppedWithAllThatWasPaidFor(client.ask(QUESTIONS), Stop.Reason.PROVIDER);
  }

  @Test
  void aLogThatThrowsStopsTheSendingAndLosesNoAnswer() {
    AtomicInteger failures = new AtomicInteger();
    WarmqClient logging =
        client.log(
            attempts -> {
              if (server.books().calls() >= 10 && failures.incrementAndGet() <= 2) {
                throw new IllegalStateException("the database is away");
              }
            });

    assertStoppedWithAllThatWasPaidFor(logging.ask(QUESTIONS), Stop.Reason.STORAGE);
  }

  @Test
  void anUnexpectedErrorIsReportedWithItsStackTrace() {
    Provider nowhere =
        ProviderFile.parse(TERMS.formatted(server.baseUrl())).withReplicas(List.of());

    Stop stop = WarmqClient.of(nowhere).ask(QUESTIONS).stop();

    assertThat(stop.reason()).isEqualTo(Stop.Reason.ABORTED);
    assertThat(stop.detail()).contains("at dev.warmq.client.send.Dispatcher.run");
  }

  @Test
  void theLogHearsOfACallBeforeAndAfterUnderTheQuestionsHash() {
    List<Attempt> logged = new ArrayList<>();
    Question question = QUESTIONS.get(0);

    client.log(logged::addAll).ask(List.of(question));

    assertThat(logged).extracting(attempt -> attempt.ending() != null).containsExactly(false, true);
    assertThat(logged).extracting(Attempt::request).containsOnly(client.hash(question));
    assertThat(client.system("Guess.").hash(question)).isNotEqualTo(client.hash(question));
  }

  @Test
  void refusesWrongSettings() {
    for (String schema : List.of("{", "", "{\"type\": 3}", "{\"type\": \"object\"}")) {
      assertThatThrownBy(() -> client.schema(schema)).isInstanceOf(ConfigException.class);
    }
    assertThatThrownBy(() -> client.budgetUsd(Double.NaN)).isInstanceOf(ConfigException.class);
    assertThatThrownBy(() -> Question.about("text", " ")).isInstanceOf(ConfigException.class);
  }

  private void assertStoppedWithAllThatWasPaidFor(Answers answers, Stop.Reason reason) {
    long answered = answers.answers().stream().filter(answer -> answer.text() != null).count();
    assertThat(answers.stop().reason()).isEqualTo(reason);
    assertThat(answered).isBetween(1L, 59L).isEqualTo(server.books().billedCalls());
    assertThat(answers.pending()).hasSize(60 - (int) answered);
  }

  private static String answerTo(String task) {
    return "{\"answer\":\"" + task + "\"}";
  }
}
