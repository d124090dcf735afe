package dev.warmq.jobs.journal;

import dev.warmq.client.batch.OpenBatch;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Origin;
import dev.warmq.client.call.Outcome;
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
import java.util.HashSet;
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
import org.jspecify.annotations.Nullable;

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

  /** Call it after a run that left nothing to send. A period with a key never starts afresh. */
  public void closePeriod(RunLock lock, BudgetPeriod period) throws IOException {
    if (period.key() == null) {
      lock.requireHeld();
      Manifest.read(folder).without(period).write(folder);
    }
  }

  /** Null before the first run has begun. */
  public @Nullable String lastRun() throws IOException {
    return Manifest.read(folder).lastRun();
  }

  public Provenance provenance() throws IOException {
    return Manifest.read(folder).provenance();
  }

  public void record(RunLock lock, Provenance provenance) throws IOException {
    lock.requireHeld();
    Manifest.read(folder).with(provenance).write(folder);
  }

  /** The runs that got at least one answer. */
  public Set<String> answeredRuns() throws IOException {
    State state = state();
    Set<String> runs = new HashSet<>();
    state.manifest().segments().forEach(segment -> runs.addAll(segment.answeredRuns()));
    for (Log log : state.logs()) {
      try (AttemptReader attempts = log.open(folder, false)) {
        Attempt attempt = attempts.next();
        while (attempt != null && attempt.outcome() != Outcome.OK) {
          attempt = attempts.next();
        }
        runs.addAll(attempt == null ? Set.of() : log.runs());
      }
    }
    return runs;
  }

  /** Reads the whole journal, without its answers. */
  public Precedents precedents(Settlement settlement, BudgetPeriod period, String model)
      throws IOException {
    State state = state();
    Set<String> runs = Set.copyOf(state.manifest().runsOf(period));
    List<Batch> batches = Batch.pack(state.sources(), TASK_BYTES);
    int room = Precedents.MOST_FAILURES / Math.max(1, batches.size());
    OutputFolder from = folder;
    FileWork.Step<Batch, Precedents> read =
        batch -> {
          Precedents some = new Precedents();
          try (AttemptReader attempts = batch.open(from, false)) {
            attempts.forEach(
                attempt -> {
                  Origin origin = attempt.origin();
                  if (settlement.counts(attempt) && origin.model().equals(model)) {
                    if (some.failures().size() < room) {
                      some.addFailure(attempt, settlement);
                    }
                    if (runs.contains(origin.runId())) {
                      some.addOutput(attempt);
                    }
                  }
                });
          }
          return some;
        };
    Precedents all = new Precedents();
    FileWork.map(spark, batches, Batch.bytes(state.sources()), read).forEach(all::addAll);
    return all;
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
                  .filter(settlement::countsAnywhere));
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
