package dev.warmq.jobs.cli;

import static dev.warmq.jobs.Scenario.CONCURRENCY;
import static dev.warmq.jobs.Scenario.count;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.simulator.Books;
import dev.warmq.jobs.Gate;
import dev.warmq.jobs.Launch;
import dev.warmq.jobs.Scenario;
import dev.warmq.jobs.storage.LocalS3;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class S3KillIT {
  private static final int ROWS = 200;

  @Test
  void aKilledDriverCostsOnlyItsCallsInFlight(@TempDir Path folder, @TempDir Path store)
      throws Exception {
    try (LocalS3 s3 = LocalS3.start(store);
        Scenario job = new Scenario(folder.resolve("job"));
        Launch launch = new Launch(folder.resolve("launch"))) {
      job.input(Scenario.questions(20, ROWS / 20)).set("output", s3.location("out"));
      s3.settings().forEach((name, value) -> launch.set("spark.hadoop." + name, value));
      Books books = job.server().books();
      Gate gate = new Gate(job.server(), 90);
      Launch.Running first = launch.start("run", job.jobFile());
      gate.await(first);
      first.process().destroyForcibly().waitFor();
      gate.open();

      assertThat(launch.start("run", job.jobFile()).assertExit(0)).contains("Waiting");

      job.assertAllAnswered(job.table("results", s3.settings()));
      assertThat(books.calls() - ROWS).isBetween(1L, (long) CONCURRENCY);
      assertThat(count(job.table("calls", s3.settings()), "outcome").get("unknown"))
          .isBetween(books.calls() - ROWS, (long) CONCURRENCY);
    }
  }
}
