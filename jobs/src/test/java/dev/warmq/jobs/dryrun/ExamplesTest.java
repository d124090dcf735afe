package dev.warmq.jobs.dryrun;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.advice.Advice;
import dev.warmq.jobs.advice.Finding;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.report.Monitor;
import dev.warmq.jobs.report.Summary;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Exit;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans and simulates each job in {@code conf/examples}, on a copy of {@code conf}. */
class ExamplesTest {
  private static final Path CONF = Path.of("..", "conf");

  @TempDir Path copy;

  private record Tried(Advice advice, Summary run) {}

  @BeforeEach
  void copyWithoutOutputs() throws IOException {
    try (Stream<Path> files = Files.walk(CONF).filter(Files::isRegularFile)) {
      for (Path file : files.map(CONF::relativize).toList()) {
        if (file.getNameCount() <= 3) {
          Files.createDirectories(copy.resolve(file).getParent());
          Files.copy(CONF.resolve(file), copy.resolve(file));
        }
      }
    }
  }

  @Test
  void theStarterCachesItsDocuments() throws Exception {
    Tried starter = tried("starter/job.yaml");

    assertThat(starter.advice().findings()).isEmpty();
    assertThat(starter.run().cachedShare()).isGreaterThan(0.7);
  }

  @Test
  void bothFaultsAreNamedAndTheFixedPromptCaches() throws Exception {
    Tried faulty = tried("support/faulty.yaml");
    Tried fixed = tried("support/fixed.yaml");

    assertThat(faulty.advice().findings())
        .extracting(Finding::kind)
        .containsExactlyInAnyOrder(
            Finding.Kind.ID_OR_TIME_IN_PREFIX, Finding.Kind.VARIES_BEFORE_REPEATS);
    assertThat(faulty.run().notes()).hasSize(2);
    assertThat(faulty.run().cachedShare()).isZero();
    assertThat(fixed.advice().findings()).isEmpty();
    assertThat(fixed.run().cachedShare()).isBetween(0.88, 0.95);
    assertThat(faulty.advice().savesUsd())
        .isCloseTo(
            faulty.run().costUsd().subtract(fixed.run().costUsd()).doubleValue(),
            withinPercentage(5));
  }

  @Test
  void retrievalSharesChunksBeyondItsInstructions() throws Exception {
    Tried retrieval = tried("retrieval/job.yaml");

    assertThat(retrieval.advice().findings()).isEmpty();
    assertThat(retrieval.run().cachedShare()).isGreaterThan(0.8);
  }

  private Tried tried(String example) throws Exception {
    Job job = JobFile.read(copy.resolve("examples").resolve(example));
    Tasks tasks = Tasks.open(TestSpark.session(), job);
    Advice advice = new Trial(job, tasks).plan().advice();
    Run.Outcome outcome =
        Run.of(
            TestSpark.session(),
            job,
            tasks,
            new RunOptions(null, true, false, null, false),
            new Controls(new Monitor.Display(System.err, false)));
    assertThat(outcome.exit()).isEqualTo(Exit.DONE);
    assertThat(outcome.results()).contains("/out/");
    return new Tried(advice, outcome.summary());
  }
}
