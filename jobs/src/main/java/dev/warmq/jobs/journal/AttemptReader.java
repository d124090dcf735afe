package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Attempts read one at a time. */
public interface AttemptReader extends Closeable {
  /** The next attempt, or null at the end. */
  @Nullable Attempt next() throws IOException;

  default void forEach(Action action) throws IOException {
    for (Attempt attempt = next(); attempt != null; attempt = next()) {
      action.accept(attempt);
    }
  }

  /** What to do with each attempt. */
  @FunctionalInterface
  interface Action {
    void accept(Attempt attempt) throws IOException;
  }
}
