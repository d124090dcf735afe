package dev.warmq.jobs.storage;

import dev.warmq.client.config.ConfigException;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** The right to write to an output folder, which one run has at a time. */
public abstract class RunLock implements Closeable {
  private final CompletableFuture<Boolean> lost = new CompletableFuture<>();

  RunLock() {}

  /**
   * Runs the action, on any thread, once another run may have taken over. Only a lease can be lost.
   */
  public final void onLost(Runnable action) {
    lost.thenRun(action);
  }

  /** Guards a step that would harm a run that has taken over. */
  public void requireHeld() throws IOException {
    if (lost.isDone()) {
      throw new IOException(
          "This run could not renew its lease on the output, so another run may have taken over."
              + " Run it again to resume.");
    }
  }

  final void lose() {
    lost.complete(true);
  }

  static ConfigException taken(OutputFolder folder) {
    return new ConfigException(
        "Another run holds the output %s. Wait for it to end, or stop it."
            .formatted(folder.location("")));
  }

  static ConfigException unwritable(OutputFolder folder, IOException cause) {
    return new ConfigException(
        "Cannot write to the output %s: %s. Name a folder that you may write to."
            .formatted(folder.location(""), cause),
        cause);
  }
}
