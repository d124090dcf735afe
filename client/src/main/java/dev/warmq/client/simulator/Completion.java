package dev.warmq.client.simulator;

import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;

/** A billed answer, before it takes a wire format. */
record Completion(String id, String text, Stop stop, Usage usage, Tier tier, long finishedAt) {
  enum Stop {
    FINISHED,
    TRUNCATED,
    REFUSED
  }
}
