package dev.warmq.jobs.report;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Outcome;
import dev.warmq.jobs.job.AlertRules;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/** A run's meters. Most are views of its totals, so they agree with its summary. */
final class Meters {
  private static final Duration[] LATENCY_BUCKETS =
      LongStream.of(100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 120_000, 300_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Timer hits;
  private final Timer misses;

  // Guarded by this.
  private RunTotals totals = new RunTotals();

  Meters(RunFacts.Subject subject, Forecast forecast) {
    registry
        .config()
        .commonTags(
            Tags.of("job", subject.job())
                .and("provider", subject.provider().name())
                .and("model", subject.provider().model())
                .and("prompt_version", subject.promptVersion())
                .and("simulated", String.valueOf(subject.simulated())));
    hits = latency("hit");
    misses = latency("miss");
    for (Outcome outcome : Outcome.values()) {
      counter("calls", "HTTP attempts", it -> it.calls(outcome), "outcome", Figures.key(outcome));
    }
    for (TokenKind kind : TokenKind.values()) {
      counter("tokens", "Tokens billed", it -> kind.count(it.tokens()), "kind", Figures.key(kind));
    }
    counter("throttles", "Calls refused by a rate limit", it -> it.calls(Outcome.THROTTLED));
    counter("cost.usd", "The bill, from recorded usage", it -> it.cost().doubleValue());
    counter("uncached.cost.usd", "The bill without a cache", it -> it.uncachedCost().doubleValue());
    counter(
        "unknown.cost.usd",
        "The most that calls without usage can add to the bill",
        it -> it.unknown().worstCaseUsd().doubleValue());
    Gauge.builder("warmq.cached.share", this, meters -> meters.read(RunTotals::cachedShare))
        .description("The part of prompt tokens read from the cache")
        .register(registry);
    gauge("planned.cached.share", "The cached share in the plan", forecast.cachedShare());
    gauge("planned.cost.usd", "The bill in the plan", forecast.costUsd().doubleValue());
  }

  void add(Attempt attempt) {
    synchronized (this) {
      totals.add(attempt);
    }
    Attempt.Ending ending = attempt.ending();
    if (ending != null && ending.usage() != null) {
      (RunTotals.isHit(ending) ? hits : misses).record(ending.latencyMs(), TimeUnit.MILLISECONDS);
    }
  }

  synchronized Progress.State progress(long done) {
    return new Progress.State(done, totals.cost(), totals.cachedShare());
  }

  /** Takes the journal's totals, which also have the calls of an executor that died. */
  void finish(RunTotals recorded, Summary run) {
    synchronized (this) {
      totals = recorded;
    }
    gauge("rows", "Rows of the input", run.rows().ok(), "status", "ok");
    gauge("rows", "Rows of the input", run.rows().failed(), "status", "failed");
    gauge("rows", "Rows of the input", run.rows().pending(), "status", "pending");
    gauge("run.stopped", "1 if the run stopped early", run.stopReason() == null ? 0 : 1);
    gauge("run.end.timestamp.seconds", "When the run ended", run.endedAt().getEpochSecond());
    Double ceiling = run.ceiling();
    if (ceiling != null) {
      gauge("cached.share.ceiling", "The cached share that this input allows", ceiling);
    }
    for (AlertRules.Kind kind : AlertRules.Kind.values()) {
      boolean raised = run.alerts().stream().anyMatch(alert -> alert.kind().equals(kind.key()));
      gauge("alert", "1 if the job's alert was raised", raised ? 1 : 0, "kind", kind.key());
    }
  }

  /** In Prometheus's text format. */
  String text() {
    return registry.scrape();
  }

  private synchronized double read(ToDoubleFunction<RunTotals> figure) {
    return figure.applyAsDouble(totals);
  }

  private void counter(
      String name, String help, ToDoubleFunction<RunTotals> figure, String... tags) {
    FunctionCounter.builder("warmq." + name, this, meters -> meters.read(figure))
        .description(help)
        .tags(tags)
        .register(registry);
  }

  private void gauge(String name, String help, double value, String... tags) {
    Gauge.builder("warmq." + name, () -> value).description(help).tags(tags).register(registry);
  }

  private Timer latency(String cache) {
    return Timer.builder("warmq.call.latency")
        .description("From sending a call to its reply, for calls with usage")
        .tag("cache", cache)
        .serviceLevelObjectives(LATENCY_BUCKETS)
        .register(registry);
  }
}
