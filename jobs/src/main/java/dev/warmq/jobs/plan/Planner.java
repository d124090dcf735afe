package dev.warmq.jobs.plan;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.render.Renderer;
import java.util.Iterator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Works out which requests a job has to send, and sorts them by prefix path.
 *
 * <p>Text is the bulk of the input and mostly repeats, so planning leaves it behind: {@link Scan}
 * reduces each row to digests, {@link Distinct} drops what is repeated or settled, and {@link
 * PrefixTree} sorts the rest. Only then does {@link QueueBuilder} go back for the text, and it
 * takes each shared prefix once. Every order is total and no step draws a random number, so a
 * recomputed stage gives the same result.
 */
public final class Planner {
  /** Close enough to tell which prefixes are worth ordering for. */
  private static final int BYTES_PER_TOKEN = 4;

  private final Job job;
  private final Tasks tasks;
  private Partitioning partitioning;
  private @Nullable JavaRDD<Hash> settled;
  private @Nullable Draw draw;

  private record Draw(long size, long seed) {}

  /** Encoded outlines of distinct requests, and what they add up to. */
  private record Selection(JavaRDD<byte[]> outlines, RequestTally tally) {}

  public Planner(Job job, Tasks tasks) {
    this.job = job;
    this.tasks = tasks;
    this.partitioning =
        new Partitioning(
            tasks.rows().context().defaultParallelism(), Partitioning.DEFAULT_BYTES_PER_PARTITION);
  }

  /** Names the requests that need no call. It may hold repeats, and requests of other inputs. */
  public Planner settled(JavaRDD<Hash> requests) {
    this.settled = requests;
    return this;
  }

  /**
   * Limits the plan to {@code size} distinct requests, in whole prefix groups but for one. Settled
   * requests count towards the size, so repeating a sample buys nothing more.
   */
  public Planner sample(long size, long seed) {
    if (size < 1) {
      throw new ConfigException("A sample needs at least 1 request, not " + size + ".");
    }
    this.draw = new Draw(size, seed);
    return this;
  }

  Planner partitioning(Partitioning other) {
    this.partitioning = other;
    return this;
  }

  /**
   * Reads the whole input once.
   *
   * @throws ConfigException if it is empty or unreadable, or an id is null or repeated
   */
  public Plan plan() {
    Storage storage = new Storage();
    try {
      return TaskFailures.unwrapping(() -> plan(storage));
    } catch (Throwable e) {
      storage.close();
      throw e;
    }
  }

  private Plan plan(Storage storage) {
    Renderer renderer = Renderer.of(job, tasks.schema());
    Ids ids = new Ids(tasks.carriedSchema(), tasks.keyWidth());
    JavaRDD<InternalRow> input = tasks.rereadable() ? tasks.rows() : snapshot(storage);
    Scan scan = Scan.of(input, renderer, ids, storage);
    if (scan.totals().rows() == 0 && !job.input().allowEmpty()) {
      throw new ConfigException(
          "The input has no rows%s. If that is expected, set input.allow_empty: true."
              .formatted(job.input().filter() == null ? "" : " that meet input.filter"));
    }
    int partitions = partitioning.partitionsFor(scan.totals().bytes());
    Distinct distinct = Distinct.of(scan, settled, ids, partitions, storage);

    Selection selection = new Selection(distinct.outlines(), distinct.tally());
    long failedRows = scan.totals().failedRows();
    Sample sample = null;
    if (draw != null) {
      PrefixTree whole =
          PrefixTree.of(distinct.outlines(), distinct.tally().distinct(), partitions, storage);
      selection = tallied(Sampler.choose(whole, draw.size(), draw.seed(), partitions, storage));
      sample =
          new Sample(
              selection.outlines().map(Outline::hashOf),
              distinct.tally().toStats(failedRows, distinct.staleSettled(), whole.stats()));
      failedRows = 0;
    }

    PrefixTree toSend = selection.tally().toSend() == 0 ? null : sortUnsettled(selection, storage);
    TreeStats tree = toSend == null ? TreeStats.EMPTY : toSend.stats();
    PlanStats stats = selection.tally().toStats(failedRows, distinct.staleSettled(), tree);
    return new Plan(input, renderer, scan, toSend, stats, sample, storage);
  }

  private PrefixTree sortUnsettled(Selection selection, Storage storage) {
    RequestTally tally = selection.tally();
    JavaRDD<byte[]> unsettled = selection.outlines().filter(outline -> !Outline.isSettled(outline));
    if (tally.anyMovable()) {
      long minimumBytes = (long) job.provider().cache().minTokens() * BYTES_PER_TOKEN;
      unsettled = storage.persist("reordered requests", Reordering.apply(unsettled, minimumBytes));
    }
    int partitions = partitioning.partitionsFor(tally.bytesOf(tally.toSend()));
    return PrefixTree.of(unsettled, tally.toSend(), partitions, storage);
  }

  /** A query may give other rows, or another order, each time; so it is run once. */
  private JavaRDD<InternalRow> snapshot(Storage storage) {
    StructType schema = tasks.schema();
    JavaRDD<byte[]> rows =
        tasks
            .rows()
            .mapPartitions(
                partition -> {
                  RowReader reader = new RowReader(partition);
                  RowBytes bytes = new RowBytes(schema);
                  return Iterators.generate(
                      () -> {
                        InternalRow row = reader.next();
                        return row == null ? null : bytes.of(row);
                      });
                });
    return storage.persist("input", rows).map(bytes -> RowBytes.read(bytes, schema.size()));
  }

  private static Selection tallied(JavaRDD<byte[]> outlines) {
    return new Selection(
        outlines,
        Summaries.collect(outlines, (index, partition) -> tally(partition)).stream()
            .reduce(new RequestTally(), RequestTally::merge));
  }

  private static RequestTally tally(Iterator<byte[]> outlines) {
    RequestTally tally = new RequestTally();
    outlines.forEachRemaining(tally::add);
    return tally;
  }
}
