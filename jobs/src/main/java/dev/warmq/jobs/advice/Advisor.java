package dev.warmq.jobs.advice;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.request.Region;
import dev.warmq.jobs.estimate.Estimate;
import dev.warmq.jobs.estimate.Estimator;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.plan.Plan;
import dev.warmq.jobs.plan.PlanStats;
import dev.warmq.jobs.plan.SizeHistogram;
import dev.warmq.jobs.plan.Storage;
import dev.warmq.jobs.report.Figures;
import dev.warmq.jobs.report.Summary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.types.StructType;

/**
 * Finds the edits that lower a job's bill.
 *
 * <p>One pass reduces the rows to digests. Facts about the columns suggest edits, and each is then
 * judged only by its price: the digests are rendered as if it had been made. Faults hide each other
 * (nothing behind a timestamp is shared, in whatever order), so all edits start out applied, and
 * those that add too little to the rest are dropped.
 */
public final class Advisor {
  /** The part of the bill that an edit must save. It is well above the sketches' error. */
  private static final double WORTHWHILE = 0.03;

  // What is worth interrupting a run for.
  private static final double COSTLY_USD = 1;
  private static final double COSTLY_SHARE = 0.1;

  /** From this cached share on, a layout is good enough for a run not to look. */
  private static final double WELL_CACHED = 0.8;

  private static final double POORLY_CACHED = 0.5;

  // How many segments a shared order is tried on.
  private static final int THOROUGH_TRIAL = 600_000;
  private static final int QUICK_TRIAL = 100_000;

  /** Each task sends its sketches to the driver. */
  private static final int MOST_TASKS = 32;

  private final Job job;
  private final Pricer pricer;
  private final List<Edit> edits;

  private Advisor(Job job, Pricer pricer, List<Edit> proposed) {
    this.job = job;
    this.pricer = pricer;
    this.edits = new ArrayList<>(proposed);
    dropWhatDoesNotPay();
  }

  /** Everything there is to say on the whole input, whatever part of it the plan covers. */
  public static Advice advise(Job job, Plan plan, StructType schema, Estimator estimator) {
    return study(job, plan, schema, estimator, THOROUGH_TRIAL, Advisor::advice).orElse(Advice.NONE);
  }

  /** A notice for each costly finding. It reads nothing if the plan leaves little to save. */
  public static List<String> costly(Job job, Plan plan, StructType schema, List<Summary> earlier) {
    Estimator estimator = new Estimator(job, earlier);
    PlanStats stats = plan.wholeInput();
    Estimate planned = estimator.ordered(stats.tree());
    double least = Math.max(COSTLY_USD, COSTLY_SHARE * planned.costUsd());
    long longest = stats.regions().values().stream().mapToLong(SizeHistogram::max).sum();
    if (planned.cachedShare() >= WELL_CACHED
        || planned.costUsd() - estimator.floorUsd(stats.tree()) < least
        || longest < Proposals.NEAR_MINIMUM * estimator.minimumBytes()) {
      return List.of();
    }
    return study(job, plan, schema, estimator, QUICK_TRIAL, Advisor::savings).stream()
        .flatMap(List::stream)
        .filter(finding -> finding.savesUsd() >= least)
        .map(finding -> String.join(" ", finding.problem(), finding.edit(), finding.saving()))
        .toList();
  }

  private static <T> Optional<T> study(
      Job job,
      Plan plan,
      StructType schema,
      Estimator estimator,
      int trialSegments,
      Function<Advisor, T> question) {
    if (job.provider().cache().mode() == CacheTerms.Mode.NONE || plan.wholeInput().distinct() < 2) {
      return Optional.empty();
    }
    try (Storage storage = new Storage()) {
      JavaRDD<byte[]> digests =
          storage
              .persist("digests", Digester.digest(plan.input(), job, schema))
              .coalesce(Math.min(MOST_TASKS, plan.input().context().defaultParallelism()));
      Facts facts = Facts.of(digests, Digester.columns(job.prompt()));
      Pricer pricer = new Pricer(job, estimator, digests, facts, trialSegments);
      List<Edit> proposed = Proposals.of(job, facts, plan.wholeInput(), estimator);
      return Optional.of(question.apply(new Advisor(job, pricer, proposed)));
    }
  }

  private void dropWhatDoesNotPay() {
    while (!edits.isEmpty()) {
      pricer.prepare(
          Stream.concat(Stream.of(List.<Edit>of(), all()), edits.stream().map(this::allBut)));
      double least = least();
      List<Edit> weak = edits.stream().filter(edit -> adds(edit) <= least).toList();
      if (weak.isEmpty()) {
        return;
      }
      Edit worst = Collections.min(weak, Comparator.comparingDouble(this::adds));
      List<Edit> strong = edits.stream().filter(edit -> !weak.contains(edit)).toList();
      if (adds(worst) < -least) {
        // A harmful edit can make good ones look useless.
        edits.remove(worst);
      } else if (pricer.saving(strong, all()) <= least) {
        edits.retainAll(strong);
      } else {
        // Some stand in for each other, and the earlier is preferred.
        edits.remove(weak.get(weak.size() - 1));
      }
    }
  }

  private List<Finding> savings() {
    pricer.prepare(edits.stream().map(List::of));
    Layout edited = new Layout(job.prompt(), edits);
    return edits.stream()
        .map(
            edit ->
                new Finding(
                    edit.kind(),
                    edit.problem(),
                    edit.instruction().apply(edited),
                    // Sampling error could put a part above the whole.
                    Math.min(adds(edit), pricer.saving(List.of(), all())),
                    Math.max(0, pricer.saving(List.of(), List.of(edit)))))
        .sorted(Comparator.comparingDouble(Finding::savesUsd).reversed())
        .toList();
  }

  private Advice advice() {
    List<Finding> findings = new ArrayList<>(savings());
    Proposals.orderable(job.prompt()).forEach(region -> overlap(region).ifPresent(findings::add));
    return findings.isEmpty()
        ? Advice.NONE
        : new Advice(findings, pricer.saving(List.of(), all()), pricer.of(all()).cachedShare());
  }

  /** Says so if little is cached, and a shared order changes nothing about that. */
  private Optional<Finding> overlap(Region region) {
    if (pricer.of(all()).cachedShare() >= POORLY_CACHED) {
      return Optional.empty();
    }
    Layout edited = new Layout(job.prompt(), edits);
    boolean shared = edited.shared.contains(region);
    Edit other = shared ? Proposals.unshare(region) : Proposals.share(region);
    double change = pricer.saving(all(), Stream.concat(edits.stream(), Stream.of(other)).toList());
    double gain = shared ? -change : change;
    if (gain > least()) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.Kind.TOO_LITTLE_OVERLAP,
            "The %s overlap too little to bother with order: shared. With a minimum of %s to cache, it takes %s off the bill."
                .formatted(
                    region.key(),
                    Figures.count(job.provider().cache().minTokens(), "token"),
                    Figures.percent(Math.max(0, gain) / Math.max(1e-9, bill()))),
            shared ? other.instruction().apply(edited) : "Leave their order as it is.",
            0,
            0));
  }

  private double adds(Edit edit) {
    return pricer.saving(allBut(edit), all());
  }

  private double least() {
    return WORTHWHILE * bill();
  }

  private double bill() {
    return pricer.of(List.of()).costUsd();
  }

  private List<Edit> all() {
    return List.copyOf(edits);
  }

  private List<Edit> allBut(Edit left) {
    return edits.stream().filter(edit -> !edit.equals(left)).toList();
  }
}
