package dev.warmq.jobs.report;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Failure;
import dev.warmq.jobs.job.AlertRules;
import dev.warmq.jobs.job.MetricsTargets;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Watches a run from the driver: meters, progress and the early cost check. Start it before the
 * first call, give it every ended attempt from any thread, and then call {@link #endProgress} and
 * {@link #finish}.
 */
public final class Monitor implements Consumer<Attempt>, AutoCloseable {
  private static final long PROGRESS_EVERY_MS = 500;
  private static final long PUSH_EVERY_MS = 15_000;

  private final Meters meters;
  private final Progress progress;
  private final MetricsExport export;
  private final Consumer<String> stop;
  private final long planned;
  private final AtomicLong done = new AtomicLong();
  private final List<Summary.Alert> alerts = new CopyOnWriteArrayList<>();
  private final long startNanos = System.nanoTime();

  // Guarded by itself.
  private final CostWatch costWatch;

  // Two threads, so that a slow gateway does not hold up the progress.
  private final ScheduledExecutorService timer =
      Executors.newScheduledThreadPool(2, Monitor::daemon);

  /** Where progress and warnings go, and whether that is a terminal, which gets a bar. */
  public record Display(PrintStream out, boolean terminal) {}

  /**
   * Starts watching.
   *
   * @param stop given the reason, at most once, when a fatal alert should stop the run
   * @throws dev.warmq.client.config.ConfigException if the metrics port cannot be opened
   */
  public Monitor(
      RunFacts.Subject subject,
      Forecast forecast,
      AlertRules rules,
      MetricsTargets targets,
      Display display,
      Consumer<String> stop) {
    this.stop = stop;
    planned = forecast.calls();
    meters = new Meters(subject, forecast);
    costWatch = new CostWatch(rules, forecast, subject.provider().prices());
    progress = new Progress(display.out(), display.terminal(), forecast.calls());
    export = new MetricsExport(targets, subject, meters::text, progress::say);
    timer.scheduleWithFixedDelay(
        this::showProgress, PROGRESS_EVERY_MS, PROGRESS_EVERY_MS, MILLISECONDS);
    timer.scheduleWithFixedDelay(export::push, PUSH_EVERY_MS, PUSH_EVERY_MS, MILLISECONDS);
  }

  @Override
  public void accept(Attempt attempt) {
    meters.add(attempt);
    Failure failure = attempt.failure();
    if (failure == null || failure.standing() != Failure.Standing.PENDING) {
      done.incrementAndGet();
    }
    Optional<Summary.Alert> alert;
    synchronized (costWatch) {
      alert = costWatch.add(attempt);
    }
    alert.ifPresent(this::raise);
  }

  /** Call it once the last call has ended, before anything else is printed. */
  public void endProgress() {
    showProgress();
    progress.close();
  }

  /** Whether each planned request has been answered or has failed. */
  public boolean sawAllEnd() {
    return done.get() >= planned;
  }

  /** The alerts raised while the run went on. */
  public List<Summary.Alert> alerts() {
    return List.copyOf(alerts);
  }

  /** Pushes the final figures, and returns them as the text of {@code metrics.prom}. */
  public String finish(RunTotals totals, Summary summary) {
    meters.finish(totals, summary);
    export.push();
    return meters.text();
  }

  @Override
  public void close() {
    timer.shutdown();
    progress.close();
    export.close();
  }

  private void raise(Summary.Alert alert) {
    alerts.add(alert);
    progress.say("Alert: " + alert.message());
    if (alert.fatal()) {
      stop.accept("The calls cost far more than planned, and alerts.over_plan is set to fail.");
    }
  }

  private void showProgress() {
    progress.show(meters.progress(done.get()), Duration.ofNanos(System.nanoTime() - startNanos));
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "warmq-monitor");
    thread.setDaemon(true);
    return thread;
  }
}
