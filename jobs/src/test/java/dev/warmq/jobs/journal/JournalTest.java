package dev.warmq.jobs.journal;

import static dev.warmq.client.call.Failure.Standing.EXHAUSTED;
import static dev.warmq.client.call.Failure.Standing.FINAL;
import static dev.warmq.jobs.journal.TestAttempts.CAP;
import static dev.warmq.jobs.journal.TestAttempts.COST;
import static dev.warmq.jobs.journal.TestAttempts.NOW;
import static dev.warmq.jobs.journal.TestAttempts.WORST_CASE;
import static dev.warmq.jobs.journal.TestAttempts.answer;
import static dev.warmq.jobs.journal.TestAttempts.begin;
import static dev.warmq.jobs.journal.TestAttempts.failure;
import static dev.warmq.jobs.journal.TestAttempts.hash;
import static dev.warmq.jobs.journal.TestAttempts.log;
import static dev.warmq.jobs.journal.TestAttempts.note;
import static dev.warmq.jobs.journal.TestAttempts.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.batch.OpenBatch;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Miss;
import dev.warmq.client.call.Origin;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.storage.FaultyFolder;
import dev.warmq.jobs.storage.FileWork;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
  @TempDir Path root;
  private Journal journal;
  private RunLock lock;

  @BeforeEach
  void open() {
    journal = TestAttempts.journal(FaultyFolder.at(root, true));
    lock = journal.folder().lock();
  }

  @AfterEach
  void close() throws IOException {
    lock.close();
  }

  @Test
  void everyFieldSurvivesTheLogTheSegmentAndTheShuffle() throws IOException {
    RunJournal run = begin(journal, lock);
    Attempt[] attempts = {
      everyField(run.runId()), note(run, "open"), answer(run, "long", "𝄞\"\n".repeat(50_000))
    };
    log(run, attempts);
    assertThat(stored(journal)).containsExactlyInAnyOrder(attempts);
    journal.compact(lock);
    assertThat(stored(journal)).containsExactlyInAnyOrder(attempts);
    assertThat(root.resolve(Log.FOLDER)).isEmptyDirectory();
    assertThat(attempts)
        .allSatisfy(
            one -> assertThat(AttemptBytes.decode(AttemptBytes.encode(one))).isEqualTo(one));
  }

  /** The stored files must never be regenerated: users have journals just like them. */
  @Test
  void aJournalInFormatOneStillOpens() throws IOException {
    Journal old =
        TestAttempts.journal(FaultyFolder.at(Path.of("src/test/resources/format-1"), true));
    assertThat(stored(old))
        .containsExactly(everyField("20260301T020000.000Z"), everyField("20260301T020000.001Z"));
    assertThat(old.spent(BudgetPeriod.ofRun("march"))).isEqualByComparingTo("1.25");
    OpenBatch batch = old.openBatches().get(0);
    assertThat(batch)
        .extracting(OpenBatch::stage, OpenBatch::file, OpenBatch::id)
        .containsExactly(OpenBatch.Stage.RUNNING, "file-1", "batch_1");
    assertThat(new OpenBatches(new RunJournal(old.folder(), "later")).notes(batch))
        .singleElement()
        .extracting(Attempt::worstCase)
        .isEqualTo(batch.worstCase());
  }

  @Test
  void settledRequestsAreThoseAnsweredOrFailedForGood() throws IOException {
    RunJournal run = begin(journal, lock);
    assertThat(journal.isEmpty()).isTrue();
    assertThat(journal.settled(TestAttempts.SETTLEMENT).getNumPartitions()).isZero();
    log(
        run,
        answer(run, "ok", "yes"),
        note(run, "in flight"),
        failure(run, "refused", Cause.REFUSED, FINAL),
        failure(run, "cut", Cause.TRUNCATED, FINAL),
        failure(run, "down", Cause.UNAVAILABLE, EXHAUSTED));
    assertThat(journal.isEmpty()).isFalse();
    assertThat(settled(CAP, false, null)).containsExactly(hash("ok"), hash("refused"), hash("cut"));
    assertThat(settled(CAP + 1, false, "main")).containsExactly(hash("ok"), hash("refused"));
    assertThat(settled(CAP, true, null)).containsExactly(hash("ok"));
    assertThat(settled(CAP, false, "other")).isEmpty();
  }

  @Test
  void aReplacedFileSurvivesAKillBetweenTheDeleteAndTheRename() throws IOException {
    Path copy = root.resolve("copy");
    FileUtils.copyDirectory(new File("src/test/resources/format-1"), copy.toFile());
    Journal killed = TestAttempts.journal(FaultyFolder.at(copy, true));
    List<Attempt> attempts = TestAttempts.stored(killed);
    for (String file :
        List.of("journal/manifest.json", "journal/batches/0123456789abcdef01234567/batch.json")) {
      Files.move(copy.resolve(file), copy.resolve(OutputFolder.draftOf(file, true)));
    }

    try (RunLock held = killed.folder().lock()) {
      killed.compact(held);
    }

    assertThat(TestAttempts.stored(killed))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(attempts);
    assertThat(killed.openBatches()).hasSize(1);
  }

  @Test
  void aBudgetSpansTheRunsOfOneScopeAndKeyAndWithoutAKeyUntilItIsClosed() throws IOException {
    BudgetPeriod monday = BudgetPeriod.ofRun("monday");
    for (BudgetPeriod period :
        List.of(monday, BudgetPeriod.ofRun(null), BudgetPeriod.ofCompare("monday"))) {
      assertThat(journal.spent(period)).isZero();
      RunJournal run = journal.begin(lock, period, NOW);
      log(run, answer(run, "a", "yes"));
    }
    journal.compact(lock);
    RunJournal killed = journal.begin(lock, monday, NOW);
    log(killed, note(killed, "b"));
    assertThat(journal.spent(monday)).isEqualByComparingTo(COST.add(WORST_CASE));
    journal.compact(lock);
    assertThat(journal.spent(monday)).isEqualByComparingTo(COST.add(WORST_CASE));

    journal.closePeriod(lock, monday);
    journal.closePeriod(lock, BudgetPeriod.ofRun(null));
    assertThat(journal.spent(monday)).isEqualByComparingTo(COST.add(WORST_CASE));
    assertThat(journal.spent(BudgetPeriod.ofRun(null))).isZero();
    assertThat(journal.spent(BudgetPeriod.ofCompare("monday"))).isEqualByComparingTo(COST);
  }

  @Test
  void runIdsRiseWhenTheClockStepsBack() throws IOException {
    RunJournal first = begin(journal, lock);
    RunJournal second = journal.begin(lock, BudgetPeriod.ofRun(null), NOW.minusSeconds(3600));
    assertThat(second.runId()).isGreaterThan(first.runId());
    Attempt later = note(second, "b");
    log(first, note(first, "a"));
    log(second, later);
    journal.compact(lock);
    assertThat(FileWork.collect(journal.attemptsOf(second.runId(), Journal.Text.WITHOUT)))
        .containsExactly(later);
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    journal.folder().write(Manifest.PATH, "{\"warmq_journal\": 2}".getBytes());
    assertThatThrownBy(journal::isEmpty)
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("Use a newer warmq");
  }

  @Test
  void aLostManifestOrSegmentIsNeverTakenForAnEmptyJournal() throws IOException {
    Files.delete(oneSegment());
    assertThatThrownBy(journal::isEmpty).hasMessageContaining("is missing or has changed");
    Files.writeString(root.resolve(Manifest.PATH), "{\"warmq_jou");
    assertThatThrownBy(journal::isEmpty).hasMessageContaining("manifest.json is damaged");
    Files.delete(root.resolve(Manifest.PATH));
    assertThatThrownBy(() -> begin(journal, lock)).hasMessageContaining("no manifest.json");
  }

  @Test
  void aChangedByteInASegmentIsReported() throws IOException {
    Path file = oneSegment();
    byte[] bytes = Files.readAllBytes(file);
    bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("Zanzibar")] ^= 1;
    Files.write(file, bytes);
    assertThatThrownBy(() -> journal.segments().get(0).open(journal.folder(), true).next())
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(file + " is damaged");
  }

  private Path oneSegment() throws IOException {
    RunJournal run = begin(journal, lock);
    log(run, answer(run, "a", "Zanzibar"));
    journal.compact(lock);
    return root.resolve(Segment.path(journal.segments().get(0).id()));
  }

  private List<Hash> settled(int cap, boolean retryFailed, String provider) throws IOException {
    return FileWork.collect(
        journal.settled(
            new Settlement(
                cap, retryFailed, "", provider == null ? null : Set.of(provider), Set.of())));
  }

  private static Attempt everyField(String runId) {
    return new Attempt(
        runId + "-1",
        new Origin(runId, "claude", "model-2", "7", 256),
        new Hash(1, -2),
        new Hash(-3, 4),
        NOW.plusNanos(123_456_000),
        5000,
        new BigDecimal("0.75"),
        new Attempt.Ending(
            900,
            200,
            "req_9",
            new Usage(1000, 600, 300, 100, 50, 10, false, Tier.FLEX, new BigDecimal("0.24")),
            new BigDecimal("0.25"),
            new BigDecimal("4E-7"),
            Miss.EXPIRED,
            "[{\"name\": \"größe\"",
            new Failure(Cause.TRUNCATED, "reached the cap", FINAL),
            true));
  }
}
