package dev.warmq.jobs.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.journal.BudgetPeriod;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.output.ResultRow;
import dev.warmq.jobs.output.RowLayout;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Exit;
import dev.warmq.jobs.run.Pickup;
import dev.warmq.jobs.run.Purchase;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunOptions;
import dev.warmq.jobs.run.Workspace;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Runs or resumes a comparison: plan for all, buy side by side, then score from the journal. */
public final class Comparison implements AutoCloseable {
  private static final String PAGE = "compare.html";

  /** What came of it, with the Hadoop paths of {@code compare.json} and its page. */
  public record Outcome(Exit exit, List<Entry> entries, String json, String page) {}

  private final List<SimulatedProvider> simulators = new ArrayList<>();
  private final List<Lane> lanes = new ArrayList<>();
  private final SparkSession spark;
  private final Job job;
  private final RunOptions options;
  private final Controls controls;
  private final BudgetPeriod period;

  private Comparison(SparkSession spark, Job job, RunOptions options, Controls controls) {
    this.spark = spark;
    this.job = job;
    this.options = options;
    this.controls = controls;
    this.period = BudgetPeriod.ofCompare(options.period());
  }

  /** Throws {@link ConfigException} only before anything is sent to any provider. */
  public static Outcome run(
      SparkSession spark,
      Job job,
      List<Contender> contenders,
      Tasks tasks,
      RunOptions options,
      Controls controls)
      throws IOException, InterruptedException {
    try (Comparison comparison = new Comparison(spark, job, options, controls)) {
      return comparison.execute(contenders.stream().map(comparison::toCall).toList(), tasks);
    } catch (IOException e) {
      throw new Run.Stopped("The output %s cannot be used: %s".formatted(job.output(), e), e);
    }
  }

  @Override
  public void close() {
    lanes.forEach(Lane::close);
    simulators.forEach(SimulatedProvider::close);
  }

  private Contender toCall(Contender contender) {
    if (!options.simulate()) {
      return contender;
    }
    SimulatedProvider simulator = Run.simulator(spark, contender.job());
    simulators.add(simulator);
    return contender.at(simulator.provider());
  }

  private Outcome execute(List<Contender> contenders, Tasks tasks)
      throws IOException, InterruptedException {
    List<ApiKey> keys = keys(contenders);
    Scoring scoring =
        new Scoring(new RowLayout(tasks.carriedSchema(), tasks.keyWidth()), job.input());
    OutputFolder folder = Workspace.folder(spark, job.output(), options.simulate());
    try (Workspace workspace = Workspace.open(spark, folder, controls)) {
      Stop leftOpen = pickUp(workspace.journal(), workspace.lock(), contenders);
      for (int i = 0; i < contenders.size(); i++) {
        lanes.add(new Lane(contenders.get(i), keys.get(i), tasks, options, workspace, controls));
      }
      BigDecimal spent = workspace.journal().spent(period);
      for (Lane lane : lanes) {
        lane.begin(period, options.simulate());
      }
      Map<SideBySide.Buyer, Stop> stops =
          new HashMap<>(SideBySide.buy(lanes, job.budgetUsd(), spent, controls));
      lanes.forEach(lane -> stops.putIfAbsent(lane, leftOpen));
      lanes.forEach(Lane::endProgress);
      try {
        return finish(workspace, scoring, stops);
      } catch (Exception e) {
        // Spark throws checked exceptions that it does not declare. All answers are in the journal.
        throw new Run.Stopped("The comparison could not be written: " + e, e);
      }
    }
  }

  private @Nullable Stop pickUp(Journal journal, RunLock lock, List<Contender> contenders)
      throws IOException, InterruptedException {
    if (journal.openBatches().isEmpty()) {
      return null;
    }
    List<Provider> providers = contenders.stream().map(Contender::provider).toList();
    return Pickup.of(
        journal,
        journal.begin(lock, period, Instant.now()),
        providers,
        options.simulate(),
        controls);
  }

  /** Names all the missing keys at once. */
  private List<ApiKey> keys(List<Contender> contenders) {
    List<ApiKey> keys = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (Contender contender : contenders) {
      try {
        keys.add(Purchase.key(spark.sparkContext(), contender.provider()));
      } catch (ConfigException e) {
        problems.add(contender.label() + ": " + e.getMessage());
      }
    }
    if (!problems.isEmpty()) {
      throw new ConfigException(String.join("\n", problems));
    }
    return keys;
  }

  private Outcome finish(Workspace workspace, Scoring scoring, Map<SideBySide.Buyer, Stop> stops)
      throws IOException {
    workspace.recordCalls();
    List<Score> scores = scoring.of(lanes);
    List<String> labels = lanes.stream().map(lane -> lane.contender().label()).toList();
    List<Entry> entries = new ArrayList<>();
    for (int i = 0; i < lanes.size(); i++) {
      BigDecimal books = options.simulate() ? simulators.get(i).books().bill() : null;
      entries.add(Entries.of(lanes.get(i), scores.get(i), labels, stops.get(lanes.get(i)), books));
    }
    Journal journal = workspace.journal();
    OutputFolder folder = workspace.folder();
    workspace.lock().requireHeld();
    CompareJson.write(folder, entries);
    folder.write(PAGE, ComparePage.html(job, entries).getBytes(UTF_8));
    if (entries.stream()
            .allMatch(entry -> entry.rows().pending() == 0 && entry.stopReason() == null)
        && !ResultRow.anySentAgain(
            entries.stream().flatMap(entry -> entry.failures().keySet().stream()))) {
      journal.closePeriod(workspace.lock(), period);
    }
    Exit worst =
        entries.stream().map(this::exit).max(Comparator.comparing(Exit::code)).orElseThrow();
    return new Outcome(worst, entries, folder.location(CompareJson.PATH), folder.location(PAGE));
  }

  private Exit exit(Entry entry) {

    return entry.alerts().stream().anyMatch(Summary.Alert::fatal)
        ? Exit.CHECK_FAILED
        : Entries.standing(entry.rows()).exit(job.maxFailedShare(), entry.stopReason() != null);
  }
}
