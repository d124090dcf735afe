package dev.warmq.jobs.cli;

import static dev.warmq.jobs.Scenario.count;
import static dev.warmq.jobs.Scenario.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.simulator.Books;
import dev.warmq.client.simulator.Charge;
import dev.warmq.client.simulator.Fault;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.Gate;
import dev.warmq.jobs.Launch;
import dev.warmq.jobs.Scenario;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large job on a faulty provider, killed again and again, and audited call by call. */
@Tag("soak")
class SoakIT {
  private static final long SEED = Long.getLong("soak.seed", 1);
  private static final int ROWS = 100_000;
  private static final int CONCURRENCY = 32;
  private static final int KILLS = 20;
  private static final int KILLS_AFTER_THE_LAST_CALL = 2;
  private static final int KILLED = 137;

  private static final Set<Fault> HIDE_USAGE =
      EnumSet.of(Fault.DROPPED, Fault.HTML, Fault.NO_USAGE);
  private static final Set<Fault> SPOIL_THE_ANSWER =
      EnumSet.of(Fault.DROPPED, Fault.HTML, Fault.GARBLED, Fault.NO_ANSWER);

  private record Line(BigDecimal usd, boolean usageHidden) {}

  private final Random random = new Random(SEED);
  private final Map<String, Line> bill = new ConcurrentHashMap<>();
  private final Set<String> answered = ConcurrentHashMap.newKeySet();
  private final AtomicLong repeats = new AtomicLong();

  @Test
  void endsWithEveryRowAnsweredAndEveryCallAccountedFor(@TempDir Path folder) throws Exception {
    try (Scenario job = new Scenario(folder.resolve("job"));
        Launch launch = new Launch(folder.resolve("launch"))) {
      job.input(Scenario.questions(ROWS / 20, 20))
          .set("provider.limits.concurrency", CONCURRENCY)
          .traits(Traits.instant().latency(Duration.ofMillis(10), 1e9, 1e9).jitter(0.5, SEED));
      // Bad answers are rare enough that a row is unlikely to get four of them.
      job.server()
          .onCharge(this::note)
          .faults()
          .share(Fault.SERVER_ERROR, 0.04)
          .share(Fault.OVERLOADED, 0.025)
          .share(Fault.DROPPED, 0.015)
          .share(Fault.SLOW, 0.01)
          .share(Fault.NO_USAGE, 0.005)
          .share(Fault.GARBLED, 0.005)
          .share(Fault.HTML, 0.0025)
          .share(Fault.NO_ANSWER, 0.0025)
          .slowBy(Duration.ofMillis(200));

      int killsAmongCalls = killRepeatedly(job, launch);
      launch.start("run", job.jobFile()).assertExit(0);

      job.assertAllAnswered();
      audit(job.calls(), job.server().books(), killsAmongCalls);
    }
  }

  /** Returns how many of the kills struck a run that had begun to send. */
  private int killRepeatedly(Scenario job, Launch launch) throws Exception {
    Books books = job.server().books();
    long startMillis = Long.MAX_VALUE;
    int amongCalls = 0;
    int kills = 0;
    for (int runs = 0; kills < KILLS && runs < 2 * KILLS; runs++) {
      long callsBefore = books.calls();
      long began = System.currentTimeMillis();
      Launch.Running run = launch.start("run", job.jobFile());
      Process process = run.process();
      int left = KILLS - KILLS_AFTER_THE_LAST_CALL - kills;
      if (answered.size() == ROWS || kills % 5 == 2) {
        // While it compacts the journal and plans, or with nothing to send, writes the output.
        process.waitFor(random.nextLong(startMillis / 2, startMillis), TimeUnit.MILLISECONDS);
      } else if (left > 0) {
        Gate.until(() -> books.calls() > callsBefore || !process.isAlive());
        startMillis = Math.min(startMillis, System.currentTimeMillis() - began);
        long more = random.nextInt(2 * (ROWS - answered.size()) / (left + 1) + 1);
        Gate.until(() -> books.calls() > callsBefore + more || !process.isAlive());
      } else {
        Gate.until(() -> answered.size() == ROWS || !process.isAlive());
        process.waitFor(random.nextLong(startMillis / 4), TimeUnit.MILLISECONDS);
      }
      process.destroyForcibly();
      assertThat(run.exit()).as(run::output).isIn(0, KILLED);
      kills += run.exit() == KILLED ? 1 : 0;
      amongCalls += run.exit() == KILLED && books.calls() > callsBefore ? 1 : 0;
      System.out.printf(
          "%d kills, %d rows answered, %d repeats%n", kills, answered.size(), repeats.get());
    }
    assertThat(kills).isEqualTo(KILLS);
    return amongCalls;
  }

  private void audit(List<Row> calls, Books books, int killsAmongCalls) {
    for (Row call : calls) {
      BigDecimal cost = call.getAs("cost_usd");
      if (cost != null) {
        String id = call.<String>getAs("provider_request_id").replace("req_", "");
        assertThat(cost).isEqualByComparingTo(bill.remove(id).usd());
      }
    }
    List<Line> hidden = bill.values().stream().filter(Line::usageHidden).toList();
    List<Line> cutOff = bill.values().stream().filter(line -> !line.usageHidden()).toList();
    BigDecimal recorded = sum(calls, "cost_usd");
    System.out.printf(
        """
        Seed %d: %d kills, %d of them after a run's first call
        Calls: %d at the server, %d recorded %s
        Answers bought again: %d
        Bill: $%s = $%s recorded + $%s in %d replies without usage + $%s in %d calls cut off
        Counted against a budget: $%s
        """,
        SEED,
        KILLS,
        killsAmongCalls,
        books.calls(),
        calls.size(),
        count(calls, "outcome"),
        repeats.get(),
        books.bill(),
        recorded.stripTrailingZeros(),
        total(hidden),
        hidden.size(),
        total(cutOff),
        cutOff.size(),
        sum(calls, "charged_usd").stripTrailingZeros());

    long bound = (long) killsAmongCalls * CONCURRENCY;
    assertThat(repeats.get()).isLessThanOrEqualTo(bound);
    assertThat((long) cutOff.size()).isLessThanOrEqualTo(bound);
    assertThat(calls.size() - books.calls()).isBetween(0L, bound);
    assertThat(recorded.add(total(bill.values()))).isEqualByComparingTo(books.bill());
    assertThat(sum(calls, "charged_usd")).isGreaterThanOrEqualTo(books.bill());
  }

  private void note(Charge charge) {
    bill.put(charge.id(), new Line(charge.usd(), HIDE_USAGE.contains(charge.fault())));
    if (!SPOIL_THE_ANSWER.contains(charge.fault()) && !answered.add(charge.prompt().stamp())) {
      repeats.incrementAndGet();
    }
  }

  private static BigDecimal total(Collection<Line> lines) {
    return lines.stream().map(Line::usd).reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
