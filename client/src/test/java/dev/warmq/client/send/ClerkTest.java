package dev.warmq.client.send;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.call.Origin;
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
  @Test
  void theWorstCaseCoversTextThatParamsAdd() {
    Provider provider =
        ProviderFile.parse(
            """
            {api: openai-responses, base_url: 'http://127.0.0.1:1/v1', model: m,
             prices: {input: 1, cache_read: 0.1, output: 2}, params: {instructions: %s}}"""
                .formatted("word ".repeat(5000)));
    Clerk clerk =
        new Clerk(provider, ApiKey.NONE, new Origin("r", "p", "m", "1", 10), new Random(1));
    Request request =
        new Request(Hash.ROOT, null, List.of(Segment.of(Region.TASK, Role.USER, "Go.")));

    assertThat(clerk.begin("id", request, false).worstCase())
        .isGreaterThan(provider.prices().cost(Usage.of(5000, 0, 0, 10)));
  }
}
