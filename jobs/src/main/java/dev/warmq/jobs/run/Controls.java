package dev.warmq.jobs.run;

import dev.warmq.client.batch.BatchContext;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.limit.Ledger;
import dev.warmq.client.limit.Stop;
import dev.warmq.jobs.journal.OpenBatches;
import dev.warmq.jobs.journal.RunJournal;
import dev.warmq.jobs.report.ClosingText;
import dev.warmq.jobs.report.Monitor;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The line between a run and whoever started it: notices go out, and a stop comes in. */
public final class Controls {
  private final Monitor.Display display;
  private final CompletableFuture<Stop> stop = new CompletableFuture<>();

  public Controls(Monitor.Display display) {
    this.display = display;
  }

  public Monitor.Display display() {
    return display;
  }

  public void say(String notice) {
    display.out().println(ClosingText.printable(notice));
  }

  /** Lets the calls in flight finish, and starts no more. Any thread may ask, at any time. */
  public void stop(Stop why) {
    stop.complete(why);
  }

  boolean isStopped() {
    return stop.isDone();
  }

  BatchContext batchContext(RunJournal run, Consumer<Attempt> listener) {
    return new BatchContext(
        run.runId(), new OpenBatches(run), BatchContext.Waits.USUAL, stop, this::say, listener);
  }

  void govern(Ledger ledger) {
    stop.thenAccept(ledger::stop);
  }
}
