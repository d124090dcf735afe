package dev.warmq.jobs.plan;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.render.Renderer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** What a job has to buy, and in which order. Its RDDs are for use until it is closed. */
public final class Plan implements AutoCloseable {
  private final JavaRDD<InternalRow> input;
  private final Renderer renderer;
  private final Scan scan;
  private final @Nullable PrefixTree toSend;
  private final PlanStats stats;
  private final @Nullable Sample sample;
  private final Storage storage;

  Plan(
      JavaRDD<InternalRow> input,
      Renderer renderer,
      Scan scan,
      @Nullable PrefixTree toSend,
      PlanStats stats,
      @Nullable Sample sample,
      Storage storage) {
    this.input = input;
    this.renderer = renderer;
    this.scan = scan;
    this.toSend = toSend;
    this.stats = stats;
    this.sample = sample;
    this.storage = storage;
  }

  /** Covers the sample, if there is one. A row that cannot be rendered is in no sample. */
  public PlanStats stats() {
    return stats;
  }

  public Optional<Sample> sample() {
    return Optional.ofNullable(sample);
  }

  /** Covers the whole input, even if the plan is limited to a sample. */
  public PlanStats wholeInput() {
    return sample == null ? stats : sample.wholeInput();
  }

  /** The rows that were planned. Reading them does not run a caller's query again. */
  public JavaRDD<InternalRow> input() {
    return input;
  }

  /** Every row of the input, sampled or not, in the input's order. */
  public JavaRDD<PlannedRow> rows() {
    return scan.skeletons().map(Skeleton::toRow);
  }

  /** The rows of the sample, or all of them if there is none. */
  public JavaRDD<PlannedRow> sampledRows() {
    if (sample == null) {
      return rows();
    }
    JavaRDD<Tuple2<Hash, byte[]>> rendered =
        rows()
            .filter(row -> row.request() != null)
            .map(row -> new Tuple2<>(Objects.requireNonNull(row.request()), row.carried()));
    return SemiJoin.keep(rendered, sample.requests())
        .map(kept -> new PlannedRow(kept._2(), kept._1(), null));
  }

  /**
   * Reads the input a second time and shuffles the text to send, all before it returns. With
   * nothing to send, it does neither and the queue has no partition.
   *
   * @param partitions the most that the queue may have
   * @throws ConfigException if the input has changed since planning
   */
  public Queue queue(int partitions) {
    PrefixTree tree = toSend;
    if (tree == null) {
      return new Queue(JavaSparkContext.fromSparkContext(input.context()).emptyRDD(), Set.of());
    }
    return TaskFailures.unwrapping(() -> QueueBuilder.build(tree, input, renderer, partitions));
  }

  /**
   * The request of the first row that is to be sent; with nothing to send, of the first row that
   * renders. It does not build the queue.
   */
  public Optional<Preview> preview() {
    PrefixTree tree = toSend;
    Optional<Outline> first = tree == null ? scan.firstOutline() : tree.earliest();
    return TaskFailures.unwrapping(
        () ->
            first.map(
                outline ->
                    Preview.of(
                        outline,
                        tree == null ? List.of() : tree.forksOn(outline),
                        input,
                        renderer)));
  }

  @Override
  public void close() {
    storage.close();
  }
}
