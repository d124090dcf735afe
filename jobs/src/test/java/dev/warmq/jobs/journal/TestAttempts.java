package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Origin;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.storage.FileWork;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.api.java.JavaSparkContext;

/** Attempts to fill a journal with. Each starts later than the one before. */
public final class TestAttempts {
  public static final Instant NOW = Instant.parse("2026-03-01T02:00:00Z");
  public static final int CAP = 100;
  public static final BigDecimal COST = new BigDecimal("0.000123456789");
  public static final BigDecimal WORST_CASE = new BigDecimal("0.5");
  public static final Settlement SETTLEMENT = Settlement.ofAll(CAP);

  private static final AtomicLong COUNT = new AtomicLong();

  private TestAttempts() {}

  public static Journal journal(OutputFolder folder) {
    return new Journal(
        JavaSparkContext.fromSparkContext(TestSpark.session().sparkContext()), folder);
  }

  public static RunJournal begin(Journal journal, RunLock lock) throws IOException {
    return journal.begin(lock, BudgetPeriod.ofRun(null), NOW);
  }

  public static Hash hash(String request) {
    return Hash.of(request.getBytes(StandardCharsets.UTF_8));
  }

  public static Attempt note(RunJournal run, String request) {
    long number = COUNT.incrementAndGet();
    return new Attempt(
        "attempt-" + number,
        new Origin(run.runId(), "main", "model-1", "3", CAP),
        hash(request),
        hash("prefix"),
        NOW.plusMillis(number),
        4000,
        WORST_CASE,
        null);
  }

  public static Attempt answer(Attempt note, String text) {
    Usage usage = Usage.of(1000, 800, 50, 20);
    return note.ended(
        new Attempt.Ending(7, 200, "req-1", usage, COST, COST, null, text, null, false));
  }

  public static Attempt answer(RunJournal run, String request, String text) {
    return answer(note(run, request), text);
  }

  public static Attempt failure(
      RunJournal run, String request, Cause cause, Failure.Standing standing) {
    Failure failure = new Failure(cause, "no luck", standing);
    return note(run, request)
        .ended(new Attempt.Ending(7, 400, null, null, null, null, null, null, failure, false));
  }

  public static void log(RunJournal run, Attempt... attempts) throws IOException {
    try (LogWriter log = run.open(0, 0)) {
      log.write(List.of(attempts));
    }
  }

  public static List<Attempt> stored(Journal journal) throws IOException {
    return FileWork.collect(journal.attempts(Journal.Text.WITH));
  }
}
