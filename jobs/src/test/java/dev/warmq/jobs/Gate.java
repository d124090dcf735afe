package dev.warmq.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.simulator.SimulatedProvider;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Holds a server's calls from the nth on, so that a test can act while they are in flight. */
public final class Gate {
  private static final int LONGEST_MINUTES = 2;

  private final CompletableFuture<Boolean> opened =
      new CompletableFuture<Boolean>()
          .completeOnTimeout(true, 2 * LONGEST_MINUTES, TimeUnit.MINUTES);
  private volatile boolean reached;

  public Gate(SimulatedProvider server, long nth) {
    server.onCall(
        (prompt, call) -> {
          if (call >= nth) {
            reached = true;
            opened.join();
          }
        });
  }

  /** Returns once the driver's calls are being held. */
  public void await(Launch.Running driver) throws InterruptedException {
    until(() -> reached || !driver.process().isAlive());
    assertThat(reached).as(driver::output).isTrue();
  }

  public void open() {
    opened.complete(true);
  }

  public static void until(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(LONGEST_MINUTES);
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
      Thread.sleep(20);
    }
  }
}
