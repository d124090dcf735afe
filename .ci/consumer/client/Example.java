import dev.warmq.client.Answers;
import dev.warmq.client.Question;
import dev.warmq.client.WarmqClient;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.simulator.SimulatedProvider;
import java.util.List;

public class Example {
  private static final String PROVIDER =
      "{api: openai-chat, base_url: '%s', model: m, prices: {input: 1, cache_read: 0.1, output: 2}}";

  public static void main(String[] args) {
    try (SimulatedProvider server =
        SimulatedProvider.like(ProviderFile.parse(PROVIDER.formatted("http://127.0.0.1:1/v1")))) {
      String lease = "The tenant keeps the flat in good repair. ".repeat(200);
      Answers answers =
          WarmqClient.fromYaml(PROVIDER.formatted(server.baseUrl()))
              .schema("{\"type\": \"object\", \"properties\": {}, \"additionalProperties\": false}")
              .ask(List.of(Question.about(lease, "Who signs?"), Question.about(lease, "When?")));
      long answered = answers.answers().stream().filter(answer -> answer.text() != null).count();
      System.out.printf("client: %d answered for $%.4f%n", answered, answers.costUsd());
      if (answered != 2) {
        throw new AssertionError("expected 2 answers: " + answers.attempts());
      }
    }
  }
}
