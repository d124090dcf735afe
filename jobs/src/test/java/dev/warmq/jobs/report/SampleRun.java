package dev.warmq.jobs.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Miss;
import dev.warmq.client.call.Origin;
import dev.warmq.client.config.Settings;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.job.AlertRules;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A run whose attempts and facts a test sets. A token is four bytes. */
final class SampleRun {
  static final Provider PROVIDER =
      ProviderFile.parse(
          settings(
              """
              api: anthropic
              base_url: http://127.0.0.1:9
              model: some-model
              cache: {mode: explicit, ttl: 5m, min_tokens: 512}
              prices: {input: 2, cache_read: 0.2, cache_write: 2.5, output: 10}
              """),
          "some-provider");

  final List<Attempt> attempts = new ArrayList<>();
  final List<Summary.Failures> failures = new ArrayList<>();
  final List<String> notes = new ArrayList<>();
  String job = "terms";
  String version = "1";
  String systemHash = "a";
  String stopReason;
  boolean simulated;
  boolean resumed;
  double ceiling = 0.9;
  long pending;

  private final int day;
  private final Random random;

  SampleRun(int day) {
    this.day = day;
    random = new Random(day);
  }

  static Settings settings(String yaml) {
    return Settings.parse(yaml, "job.yaml", Path.of("."));
  }

  /** Groups of a leader that writes 10,000 tokens and followers that read them. */
  SampleRun groups(int groups, int callsEach, int tailTokens) {
    for (int group = 0; group < groups; group++) {
      answer(group, Usage.of(10_000 + tailTokens, 0, 10_000, 20), Miss.FIRST_USE);
      for (int call = 1; call < callsEach; call++) {
        answer(group, Usage.of(10_000 + tailTokens, 10_000, 0, 20), null);
      }
    }
    return this;
  }

  SampleRun answer(int group, Usage usage, Miss miss) {
    return billed(group, usage, miss, null);
  }

  SampleRun billed(int group, Usage usage, Miss miss, Failure failure) {
    long latency = (long) ((miss == null ? 700 : 2400) * Math.exp(random.nextGaussian() * 0.3));
    BigDecimal cost = PROVIDER.prices().cost(usage);
    BigDecimal uncached = PROVIDER.prices().cost(usage.uncached());
    return add(
        group,
        4 * usage.input(),
        new Attempt.Ending(latency, 200, null, usage, cost, uncached, miss, "{}", failure, false));
  }

  SampleRun unbilled(Cause cause, Integer status) {
    Failure failure = new Failure(cause, "no answer", Failure.Standing.PENDING);
    return add(
        0, 100, new Attempt.Ending(5, status, null, null, null, null, null, null, failure, false));
  }

  /** Each attempt may cost a dollar at worst. */
  SampleRun add(int group, long bytes, Attempt.Ending ending) {
    String id = String.valueOf(attempts.size());
    attempts.add(
        new Attempt(
            id,
            new Origin(runId(), PROVIDER.name(), PROVIDER.model(), version, 256),
            Hash.of(id.getBytes(UTF_8)),
            prefix(group),
            start().plusMillis(90L * attempts.size()),
            bytes,
            BigDecimal.ONE,
            ending));
    return this;
  }

  static Hash prefix(int group) {
    return Hash.of(("group " + group).getBytes(UTF_8));
  }

  RunTotals totals() {
    RunTotals totals = new RunTotals();
    attempts.forEach(totals::add);
    return totals;
  }

  RunFacts.Subject subject() {
    return new RunFacts.Subject(job, PROVIDER, version, simulated);
  }

  Summary summary(Summary... earlier) {
    return summary(AlertRules.DEFAULT, totals(), earlier);
  }

  Summary summary(AlertRules rules, RunTotals totals, Summary... earlier) {
    long ok = attempts.stream().filter(it -> it.ending() != null && it.failure() == null).count();
    long failed = failures.stream().mapToLong(Summary.Failures::rows).sum();
    RunFacts facts =
        new RunFacts(
            subject(),
            runId(),
            start(),
            start().plusMillis(90L * attempts.size() + 3000),
            resumed,
            new Summary.Rows(
                ok + 130 + failed + pending, ok + 130, failed, pending, 100, BigDecimal.TEN, 30),
            failures,
            bytesPerToken -> ceiling,
            new BigDecimal("25"),
            new Summary.Budget(new BigDecimal("50"), totals.cost()),
            stopReason,
            List.of(),
            Map.of("prompt.system", systemHash),
            notes);
    return Summaries.of(facts, totals, rules, List.of(earlier));
  }

  private Instant start() {
    return Instant.parse("2026-03-01T02:00:00Z").plus(Duration.ofDays(day));
  }

  private String runId() {
    return start().toString();
  }
}
