package dev.warmq.jobs.cli;

import dev.warmq.jobs.run.RunOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that buy answers. */
final class RunFlags {
  @Option(
      names = "--sample",
      paramLabel = "N",
      description = "Buy N requests, in whole prefix groups. A full run reuses them.")
  private @Nullable Long sample;

  @Option(
      names = "--simulate",
      description = "Call a simulated provider, and write only under simulated/.")
  private boolean simulate;

  @Option(names = "--retry-failed", description = "Send again what failed for good.")
  private boolean retryFailed;

  @Option(
      names = "--period",
      paramLabel = "KEY",
      description = "Such as the scheduler's date. All runs with one key share one budget.")
  private @Nullable String period;

  RunOptions options(boolean takeOver) {
    return new RunOptions(sample, simulate, retryFailed, period, takeOver);
  }
}
