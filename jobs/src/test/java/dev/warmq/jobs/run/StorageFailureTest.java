package dev.warmq.jobs.run;

import static dev.warmq.jobs.Scenario.questions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.simulator.Books;
import dev.warmq.jobs.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(300)
class StorageFailureTest {
  @TempDir Path folder;

  static Stream<Exception> problems() {
    return Stream.of(
        new IOException("No space left on device"), new IllegalStateException("Token expired"));
  }

  @ParameterizedTest
  @MethodSource("problems")
  void aFailedWriteStopsTheSpendingAndIsTriedAgain(Exception problem) throws Exception {
    try (Scenario job = new Scenario(folder).input(questions(10, 5))) {
      SmallDisk.holdOutputOf(job);
      Books books = job.server().books();
      AtomicLong callsAtFailure = new AtomicLong();
      job.server()
          .atCall(
              20,
              () -> {
                SmallDisk.failWith(problem);
                callsAtFailure.set(books.calls());
                CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS).execute(SmallDisk::free);
              });

      Run.Outcome outcome = job.run();
      assertThat(outcome.exit()).isEqualTo(Exit.STOPPED);
      assertThat(outcome.summary().stopReason()).contains(problem.getMessage());
      assertThat(books.calls()).isLessThanOrEqualTo(callsAtFailure.get() + Scenario.CONCURRENCY);

      job.run();
      assertThat(books.calls()).isEqualTo(50);
      job.assertAllAnswered();
    }
  }

  @Test
  void aDiskThatIsFullFromTheStartSendsNothing() throws Exception {
    try (Scenario job = new Scenario(folder).input(questions(1, 2))) {
      SmallDisk.holdOutputOf(job);
      SmallDisk.fill();

      assertThatThrownBy(job::run).isInstanceOf(Run.Stopped.class).hasMessageContaining("No space");
      assertThat(job.server().books().calls()).isZero();
    }
  }
}
