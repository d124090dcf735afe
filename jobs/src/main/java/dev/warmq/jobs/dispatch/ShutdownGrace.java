package dev.warmq.jobs.dispatch;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.ShutdownHookManager;

/**
 * Holds back a JVM's shutdown until it is closed, so that an executor that is told to end, or a
 * program that embeds warmq, first logs the answers in flight.
 */
final class ShutdownGrace implements AutoCloseable {
  // Spark's own hooks run at 30 above the file systems'.
  private static final int BEFORE_SPARK = FileSystem.SHUTDOWN_HOOK_PRIORITY + 100;
  private static final long LONGEST_MINUTES = 15;

  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private volatile boolean shuttingDown;
  private final Runnable hook =
      () -> {
        shuttingDown = true;
        closed.join();
      };

  ShutdownGrace() {
    ShutdownHookManager.get()
        .addShutdownHook(hook, BEFORE_SPARK, LONGEST_MINUTES, TimeUnit.MINUTES);
  }

  boolean isShuttingDown() {
    return shuttingDown;
  }

  @Override
  public void close() {
    closed.complete(true);
    if (!ShutdownHookManager.get().isShutdownInProgress()) {
      ShutdownHookManager.get().removeShutdownHook(hook);
    }
  }
}
