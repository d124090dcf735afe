package dev.warmq.jobs.report;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.time.Duration;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Tells how far a run is: a bar on a terminal, lines in a log, and nothing for a short run. */
final class Progress implements AutoCloseable {
  private static final Duration FIRST_BAR = Duration.ofSeconds(2);
  private static final Duration FIRST_LINE = Duration.ofSeconds(10);
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);
  private static final int BAR_COLUMNS = 79;

  private final PrintStream out;
  private final boolean terminal;
  private final long total;

  // Guarded by this.
  private Duration nextLine = FIRST_LINE;
  private @Nullable ProgressBar bar;
  private boolean closed;

  /** The requests that are answered or have failed, and what has been spent so far. */
  record State(long done, BigDecimal cost, double cachedShare) {
    String spend() {
      return Figures.usd(cost) + ", " + Figures.percent(cachedShare) + " cached";
    }
  }

  Progress(PrintStream out, boolean terminal, long total) {
    this.out = out;
    this.terminal = terminal;
    this.total = total;
  }

  synchronized void show(State state, Duration elapsed) {
    if (closed) {
      return;
    }
    long done = Math.min(state.done(), total);
    if (terminal && elapsed.compareTo(FIRST_BAR) >= 0) {
      if (bar == null) {
        bar = newBar(done, elapsed);
      }
      bar.stepTo(done).setExtraMessage(state.spend());
    } else if (!terminal && elapsed.compareTo(nextLine) >= 0) {
      nextLine = elapsed.plus(elapsed.compareTo(LONGEST_SILENCE) < 0 ? elapsed : LONGEST_SILENCE);
      out.println(
          "Sent %s of %s, %s%s"
              .formatted(
                  Figures.count(done),
                  Figures.count(total, "request"),
                  state.spend(),
                  timeLeft(done, elapsed)));
    }
  }

  /** Prints a message on a line of its own. */
  synchronized void say(String message) {
    out.println((bar == null ? "" : System.lineSeparator()) + ClosingText.printable(message));
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (bar != null) {
      bar.close();
      bar = null;
    }
  }

  private String timeLeft(long done, Duration elapsed) {
    if (done == 0) {
      return "";
    }
    Duration left = Duration.ofSeconds(1 + elapsed.toSeconds() * (total - done) / done);
    return ", about " + Figures.duration(left) + " left";
  }

  private ProgressBar newBar(long done, Duration elapsed) {
    return new ProgressBarBuilder()
        .setTaskName("Requests")
        .setInitialMax(total)
        .startsFrom(done, elapsed)
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(500)
        .continuousUpdate()
        .setConsumer(new ConsoleProgressBarConsumer(out, BAR_COLUMNS))
        .build();
  }
}
