package dev.warmq.jobs.run;

import static dev.warmq.jobs.Scenario.CONCURRENCY;
import static dev.warmq.jobs.Scenario.count;
import static dev.warmq.jobs.Scenario.questions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.simulator.Books;
import dev.warmq.jobs.Scenario;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Failures that last until the run gives up. */
@Tag("slow")
@Timeout(200)
class PatienceIT {
  @TempDir Path folder;

  @Test
  void aDeadPortStopsTheRunAndFailsNoRow() throws Exception {
    try (Scenario job = new Scenario(folder).input(questions(100, 2))) {
      job.server().stopReplica(0);

      Run.Outcome outcome = job.run();

      assertThat(outcome.exit()).isEqualTo(Exit.STOPPED);
      assertThat(outcome.summary().stopReason()).contains("15 s", "cannot reach");
      assertThat(outcome.summary().calls()).isLessThan(16 + 2 * CONCURRENCY + 8);
      assertThat(outcome.summary().budget().spentUsd()).isZero();
      assertThat(count(job.results(), "status")).isEqualTo(Map.of("pending", 200L));
    }
  }

  @Test
  void aDiskThatStaysFullLosesOnlyTheCallsInFlight() throws Exception {
    try (Scenario job = new Scenario(folder).input(questions(10, 5))) {
      SmallDisk.holdOutputOf(job);
      Books books = job.server().atCall(20, SmallDisk::fill).books();

      assertThatThrownBy(job::run).isInstanceOf(Run.Stopped.class).hasMessageContaining("No space");
      assertThat(books.calls()).isLessThan(20 + CONCURRENCY);

      SmallDisk.free();
      job.run();
      job.assertAllAnswered();
      assertThat(books.calls()).isBetween(51L, 50L + CONCURRENCY);
      assertThat(count(job.calls(), "outcome")).containsEntry("unknown", books.calls() - 50);
    }
  }
}
