package dev.warmq.client.simulator;

import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.List;

/** Providers and prompts with round numbers. */
final class Samples {
  private Samples() {}

  static Provider provider(String api, String cache, String limits) {
    return ProviderFile.parse(
        """
        api: %s
        base_url: [http://127.0.0.1:1, http://127.0.0.1:2]
        model: model-1
        cache: {%s}
        limits: {%s}
        prices: {input: 2, cache_read: 0.2, cache_write: %s, output: 10}
        """
            .formatted(
                api, cache, limits, cache.contains("explicit") ? "2.5, cache_write_long: 4" : "2"));
  }

  /** Text of this many tokens, at four bytes each. */
  static Segment text(Region region, String name, int tokens) {
    Role role = region == Region.SYSTEM ? Role.SYSTEM : Role.USER;
    return Segment.of(region, role, name + ".".repeat(4 * tokens - name.length()));
  }

  /** A document of 1,000 tokens and a question of 10. */
  static Request ask(String document, String question) {
    Segment context = text(Region.CONTEXT, document, 1000);
    Segment task = text(Region.TASK, question, 10);
    return new Request(
        context.digest().then(task.digest()),
        Hash.ROOT.then(context.digest()),
        List.of(context, task));
  }
}
