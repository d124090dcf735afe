package dev.warmq.jobs.journal;

import dev.warmq.client.batch.OpenBatch;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.plan.Iterators;
import dev.warmq.jobs.storage.FileWork;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunIds;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Every attempt of every run on one output, as the driver sees it.
 *
 * <p>Only the methods that take a {@link RunLock} write. An RDD reads the files that were there
 * when it was made, so it must not be used after a later {@link #compact}. A journal that is
 * damaged or too new throws {@link ConfigException}, and is never taken for an empty one.
 */
public final class Journal {
  private static final long TASK_BYTES = 16 << 20;

  /** Whether to read the answers, which are most of the bytes. */
  public enum Text {
    WITH,
    WITHOUT
  }

  private final JavaSparkContext spark;
  private final OutputFolder folder;

  public Journal(JavaSparkContext spark, OutputFolder folder) {
    this.spark = spark;
    this.folder = folder;
  }

  public JavaSparkContext spark() {
    return spark;
  }

  public OutputFolder folder() {
    return folder;
  }

  /**
   * Gives a new run its id, and counts whatever it spends against the period. Open batches are
   * booked to the run that collects them, so it also counts against the periods that sent them.
   */
  public RunJournal begin(RunLock lock, BudgetPeriod period, Instant now) throws IOException {
    Manifest manifest = Manifest.read(folder);
    List<String> earlier = new ArrayList<>(folder.runs());
    if (manifest.lastRun() != null) {
      earlier.add(manifest.lastRun());
    }
    String runId = RunIds.next(now, earlier);
    lock.requireHeld();
    List<String> senders =
        openBatches().stream().filter(OpenBatch::isOutstanding).map(OpenBatch::run).toList();
    manifest.withRun(runId, period).withRunBeside(runId, senders).write(folder);
    return new RunJournal(folder, runId);
  }

  /**
   * What the period's runs count against its budget, in USD, with every open batch at its worst
   * case. Only large logs need a Spark job.
   */
  public BigDecimal spent(BudgetPeriod period) throws IOException {
    State state = state();
    List<String> runs = state.manifest().runsOf(period);
    List<Log> logs = state.logs().stream().filter(log -> runs.containsAll(log.runs())).toList();
    OutputFolder from = folder;
    Stream<BigDecimal> logged =
        FileWork.map(spark, logs, Batch.bytes(logs), log -> charged(from, log)).stream();
    Stream<BigDecimal> compacted =
        state.manifest().segments().stream()
            .flatMap(segment -> segment.charged().entrySet().stream())
            .filter(run -> runs.contains(run.getKey()))
            .map(Map.Entry::getValue);
    Stream<BigDecimal> open = state.outstanding().stream().map(OpenBatch::worstCase);
    return Stream.concat(Stream.concat(logged, compacted), open)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** Lets the period's budget start afresh, after a run that left nothing pending. */
  public void closePeriod(RunLock lock, BudgetPeriod period) throws IOException {
    lock.requireHeld();
    Manifest.read(folder).without(period).write(folder);
  }

  /** Call it while no task is logging. With nothing to do, it only lists a few folders. */
  public void compact(RunLock lock) throws IOException {
    State state = state();
    Compaction.run(spark, folder, lock, state.manifest(), state.logs());
    OpenBatches.sweep(folder);
  }

  /** Needs no Spark job. */
  public boolean isEmpty() throws IOException {
    State state = state();
    return state.sources().isEmpty() && state.outstanding().isEmpty();
  }

  /** The batches that are still to be collected, or to be deleted at their provider. */
  public List<OpenBatch> openBatches() throws IOException {
    return OpenBatches.list(folder);
  }

  /** All that has been compacted. */
  public List<Segment> segments() throws IOException {
    return state().manifest().segments();
  }

  /** Each attempt of every run once, in no order. An empty journal gives no partitions. */
  public JavaRDD<Attempt> attempts(Text text) throws IOException {
    return read(state().sources(), text);
  }

  public JavaRDD<Attempt> attemptsOf(String runId, Text text) throws IOException {
    List<Source> sources =
        state().sources().stream().filter(source -> source.runs().contains(runId)).toList();
    return read(sources, text).filter(attempt -> attempt.origin().runId().equals(runId));
  }

  /** The requests not to send, those in open batches included. One may come more than once. */
  public JavaRDD<Hash> settled(Settlement settlement) throws IOException {
    State state = state();
    JavaRDD<Attempt> settling = read(state.sources(), Text.WITHOUT).filter(settlement::settles);
    if (!state.outstanding().isEmpty()) {
      OutputFolder from = folder;
      settling =
          settling.union(
              FileWork.spread(spark, state.outstanding().stream().map(OpenBatch::name).toList())
                  .flatMap(name -> untilTaskEnds(OpenBatches.openNotes(from, name)))
                  .filter(settlement::counts));
    }
    return settling.map(Attempt::request);
  }

  private JavaRDD<Attempt> read(List<Source> sources, Text text) {
    OutputFolder from = folder;
    return FileWork.spread(spark, Batch.pack(sources, TASK_BYTES))
        .flatMap(batch -> untilTaskEnds(batch.open(from, text == Text.WITH)));
  }

  private State state() throws IOException {
    List<OpenBatch> outstanding = openBatches().stream().filter(OpenBatch::isOutstanding).toList();
    // Logs first: if another run compacts meanwhile, the manifest says which of them to skip.
    List<Log> logs =
        Log.list(
            folder,
            name -> outstanding.stream().noneMatch(open -> Log.isOfBatch(name, open.name())));
    Manifest manifest = Manifest.read(folder);
    Map<String, Long> sizes = new HashMap<>();
    folder.list(Segment.FOLDER).forEach(file -> sizes.put(file.name(), file.bytes()));
    for (Segment segment : manifest.segments()) {
      if (sizes.getOrDefault(segment.id() + Segment.SUFFIX, -1L) != segment.bytes()) {
        if (!Manifest.read(folder).equals(manifest)) {
          return state(); // A live run has merged it since.
        }
        throw new ConfigException(
            "The journal's segment %s is missing or has changed. %s"
                .formatted(folder.location(Segment.path(segment.id())), Manifest.RESTORE));
      }
    }
    Set<String> absorbed = Set.copyOf(manifest.absorbed());
    return new State(
        manifest,
        logs.stream().filter(log -> !absorbed.contains(log.name())).toList(),
        outstanding);
  }

  private record State(Manifest manifest, List<Log> logs, List<OpenBatch> outstanding) {
    List<Source> sources() {
      return Stream.<Source>concat(manifest.segments().stream(), logs.stream()).toList();
    }
  }

  private static BigDecimal charged(OutputFolder folder, Log log) throws IOException {
    BigDecimal sum = BigDecimal.ZERO;
    try (AttemptReader attempts = log.open(folder, false)) {
      for (Attempt attempt = attempts.next(); attempt != null; attempt = attempts.next()) {
        sum = sum.add(attempt.charged());
      }
    }
    return sum;
  }

  private static Iterator<Attempt> untilTaskEnds(AttemptReader reader) {
    TaskCompletionListener closer = task -> IOUtils.closeQuietly(reader);
    TaskContext.get().addTaskCompletionListener(closer);
    return Iterators.generate(
        () -> {
          try {
            return reader.next();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
