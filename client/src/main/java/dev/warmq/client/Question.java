package dev.warmq.client;

import dev.warmq.client.config.ConfigException;
import java.util.List;

/**
 * One request. Its context goes first, in layers from the most shared to the least, and each layer
 * can end a cached prefix. All text is sent as it is.
 */
public record Question(List<String> context, String task) {
  public Question {
    context = List.copyOf(context);
    if (task.isBlank()) {
      throw new ConfigException("A question needs a task that is not blank.");
    }
  }

  public static Question about(String document, String task) {
    return new Question(List.of(document), task);
  }
}
