package dev.warmq.jobs.estimate;

import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.lock.JobFingerprint;
import dev.warmq.jobs.report.Summary;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/**
 * What earlier runs on the job's model and identity have shown. Every call counts once, so a large
 * run outweighs a tiny one. A simulator has an identity of its own, and so never informs a real
 * plan.
 */
public final class Experience {
  private static final double USUAL_BYTES_PER_TOKEN = 4;
  private static final int MOST_ATTEMPTS_AT_AN_ANSWER = 4;

  /**
   * How the cache served this very prompt.
   *
   * @param ceiling the cached share that a perfect cache would have given the same calls
   */
  record Hits(long calls, double cachedShare, double ceiling) {}

  private final List<Summary> sameModel;
  private final List<Summary> samePrompt;
  private final List<Summary> sameAnswers;
  private final double outputTokens;

  Experience(Job job, List<Summary> earlier) {
    Provider provider = job.provider();
    Map<String, String> settings = JobFingerprint.of(job);
    sameModel =
        earlier.stream()
            .filter(run -> run.model().equals(provider.model()))
            .filter(run -> run.identity().equals(provider.identity()))
            .filter(run -> run.calibration().calls() > 0 && run.calibration().bytesPerToken() > 0)
            .toList();
    samePrompt = sameModel.stream().filter(run -> run.regionHashes().equals(settings)).toList();
    sameAnswers =
        samePrompt.isEmpty()
            ? sameModel.stream().filter(run -> answersAlike(run.regionHashes(), settings)).toList()
            : samePrompt;
    outputTokens =
        Math.min(
            job.prompt().maxOutputTokens(),
            perCall(sameAnswers, run -> run.calibration().meanOutputTokens())
                .orElseGet(() -> AnswerLength.guess(job.prompt())));
  }

  /** The calls that the token ratio comes from; zero if it is assumed. */
  public long calls() {
    return calls(sameModel);
  }

  /** Whether {@link #outputTokens} is measured. */
  public boolean knowsAnswers() {
    return !sameAnswers.isEmpty();
  }

  public double bytesPerToken() {
    List<Summary> runs = samePrompt.isEmpty() ? sameModel : samePrompt;
    return mean(runs, run -> run.calibration().bytesPerToken(), run -> run.tokens().input())
        .orElse(USUAL_BYTES_PER_TOKEN);
  }

  /** Of an average answer, reasoning included. */
  public double outputTokens() {
    return outputTokens;
  }

  /** An invalid answer is paid for and asked again. */
  double billedCallsPerRequest() {
    long invalid =
        samePrompt.stream().mapToLong(r -> r.outcomes().getOrDefault("invalid", 0L)).sum();
    long calls = calls(samePrompt);
    return invalid == 0
        ? 1
        : Math.min(MOST_ATTEMPTS_AT_AN_ANSWER, (double) calls / Math.max(1, calls - invalid));
  }

  /** A simulator's clock runs fast and a batch waits in a queue, so neither times a call. */
  OptionalDouble secondsPerCall() {
    List<Summary.Latency> latencies =
        sameAnswers.stream()
            .filter(run -> !run.simulated() && !ranAt(run, Tier.BATCH))
            .flatMap(run -> List.of(run.hitLatency(), run.missLatency()).stream())
            .toList();
    return mean(latencies, latency -> latency.p50Ms() / 1000.0, Summary.Latency::calls);
  }

  /** A run that stopped early sent only part of what its ceiling covers, so it is left out. */
  Optional<Hits> hits(Tier tier) {
    List<Summary> runs =
        samePrompt.stream()
            .filter(run -> run.stopReason() == null && run.ceiling() != null)
            .filter(run -> ranAt(run, Tier.BATCH) == (tier == Tier.BATCH))
            .toList();
    ToDoubleFunction<Summary> tokens = run -> run.tokens().input();
    return runs.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Hits(
                calls(runs),
                mean(runs, Summary::cachedShare, tokens).orElse(0),
                mean(runs, run -> Objects.requireNonNull(run.ceiling()), tokens).orElse(0)));
  }

  /** The schema sets an answer's length, and parameters such as the reasoning effort do. */
  private static boolean answersAlike(Map<String, String> then, Map<String, String> now) {
    List<String> changes = JobFingerprint.changes(then, now);
    return !changes.contains("prompt.schema") && !changes.contains("provider.params");
  }

  private static boolean ranAt(Summary run, Tier tier) {
    return tier.key().equals(run.prices().get("tier"));
  }

  private static long calls(List<Summary> runs) {
    return runs.stream().mapToLong(run -> run.calibration().calls()).sum();
  }

  private static OptionalDouble perCall(List<Summary> runs, ToDoubleFunction<Summary> value) {
    return mean(runs, value, run -> run.calibration().calls());
  }

  private static <T> OptionalDouble mean(
      List<T> items, ToDoubleFunction<T> value, ToDoubleFunction<T> weight) {
    double total = items.stream().mapToDouble(weight).sum();
    double sum =
        items.stream().mapToDouble(it -> value.applyAsDouble(it) * weight.applyAsDouble(it)).sum();
    return total == 0 ? OptionalDouble.empty() : OptionalDouble.of(sum / total);
  }
}
