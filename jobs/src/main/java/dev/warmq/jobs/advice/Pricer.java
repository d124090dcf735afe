package dev.warmq.jobs.advice;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.jobs.estimate.Estimate;
import dev.warmq.jobs.estimate.Estimator;
import dev.warmq.jobs.estimate.Traffic;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.plan.Summaries;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** Prices the whole input under a job's prompt after some edits, from the rows' digests alone. */
final class Pricer {
  /** Gives an error of under 1%. */
  private static final int SKETCH_CAPACITY = 24_000;

  /** Bounds the sketches that each task sends to the driver. */
  private static final int LAYOUTS_PER_PASS = 16;

  private final Job job;
  private final Estimator estimator;
  private final JavaRDD<byte[]> digests;
  private final long rows;
  private final long trialRows;
  private final Map<List<Edit>, Estimate> priced = new HashMap<>();
  private @Nullable OrderTrial trial;

  /**
   * @param trialSegments about how many segments a shared order is tried on
   */
  Pricer(Job job, Estimator estimator, JavaRDD<byte[]> digests, Facts facts, int trialSegments) {
    this.job = job;
    this.estimator = estimator;
    this.digests = digests;
    this.rows = facts.rows();
    this.trialRows = 1 + trialSegments * facts.rows() / facts.segments();
  }

  Estimate of(List<Edit> edits) {
    prepare(Stream.of(edits));
    return Objects.requireNonNull(priced.get(edits));
  }

  double saving(List<Edit> before, List<Edit> after) {
    prepare(Stream.of(before, after));
    return of(before).costUsd() - of(after).costUsd();
  }

  /** Prices many layouts in one pass over the digests. */
  void prepare(Stream<List<Edit>> wanted) {
    List<List<Edit>> fresh = wanted.distinct().filter(it -> !priced.containsKey(it)).toList();
    for (int from = 0; from < fresh.size(); from += LAYOUTS_PER_PASS) {
      pass(fresh.subList(from, Math.min(fresh.size(), from + LAYOUTS_PER_PASS)));
    }
  }

  private void pass(List<List<Edit>> variants) {
    boolean anywhere = job.provider().cache().mode() == CacheTerms.Mode.AUTOMATIC;
    double minimum = estimator.minimumBytes();
    List<Layout> layouts = variants.stream().map(it -> new Layout(job.prompt(), it)).toList();
    Paths[] paths = layouts.stream().map(it -> new Paths(it, anywhere)).toArray(Paths[]::new);
    List<TreeSketch[]> parts =
        Summaries.collect(digests, (index, all) -> sketch(all, paths, minimum));
    for (int i = 0; i < paths.length; i++) {
      TreeSketch tree = new TreeSketch(minimum, SKETCH_CAPACITY);
      for (TreeSketch[] part : parts) {
        tree.merge(part[i]);
      }
      Traffic traffic = tree.traffic();
      if (!layouts.get(i).shared.isEmpty()) {
        if (trial == null) {
          trial = new OrderTrial(digests, paths[i], trialRows, rows, minimum);
        }
        traffic = trial.reorder(paths[i], traffic);
      }
      priced.put(variants.get(i), estimator.whatIf(traffic));
    }
  }

  private static TreeSketch[] sketch(Iterator<byte[]> digests, Paths[] layouts, double minimum) {
    TreeSketch[] trees =
        Stream.of(layouts)
            .map(layout -> new TreeSketch(minimum, SKETCH_CAPACITY))
            .toArray(TreeSketch[]::new);
    Digest row = layouts[0].newDigest();
    Paths.Path path = new Paths.Path();
    while (digests.hasNext()) {
      row.read(digests.next());
      for (int i = 0; i < layouts.length; i++) {
        trees[i].add(layouts[i].fill(row, path));
      }
    }
    return trees;
  }
}
