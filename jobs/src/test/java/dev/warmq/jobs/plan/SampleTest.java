package dev.warmq.jobs.plan;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.job.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SampleTest {
  private static final String PROMPT = "system: Be brief., " + Inputs.LAYERS;

  /** 40 documents with 5 questions each, and every row twice. */
  private static final List<String[]> DOCUMENTS =
      IntStream.range(0, 400)
          .mapToObj(i -> new String[] {"doc " + i % 40, "", "", "question " + i / 40 % 5})
          .toList();

  @TempDir Path folder;

  @Test
  void takesWholeDocumentsAndCutsOnlyTheLast() {
    try (Plan plan =
        Inputs.planner(Inputs.job(folder, PROMPT), DOCUMENTS, 2).sample(23, 1).plan()) {
      List<Request> requests = Inputs.requests(plan);
      Map<Segment, Long> perDocument =
          requests.stream().collect(groupingBy(request -> request.segments().get(1), counting()));
      Sample sample = plan.sample().orElseThrow();

      assertThat(perDocument.values()).containsExactlyInAnyOrder(5L, 5L, 5L, 5L, 3L);
      assertThat(sample.requests().collect()).hasSameElementsAs(Inputs.hashes(requests));
      assertThat(plan.stats().distinct()).isEqualTo(23);
      assertThat(plan.stats().rows()).isEqualTo(46);
      assertThat(sample.wholeInput().rows()).isEqualTo(400);
      assertThat(sample.wholeInput().tree().groups()).isEqualTo(40);
      assertThat(plan.rows().count()).isEqualTo(400);
    }
  }

  @Test
  void dependsOnTheSeedButNotOnProviderOrPartitions() {
    Job job = Inputs.job(folder, PROMPT);
    Job other = Inputs.job(folder, PROMPT, "other-model", false);

    List<List<Segment>> sample = prompts(Inputs.planner(job, DOCUMENTS, 1).sample(23, 1));

    assertThat(
            prompts(
                Inputs.planner(other, DOCUMENTS, 3)
                    .partitioning(new Partitioning(1, 15_000))
                    .sample(23, 1)))
        .isEqualTo(sample);
    assertThat(prompts(Inputs.planner(job, DOCUMENTS, 1).sample(23, 2))).isNotEqualTo(sample);
  }

  @Test
  void buysNothingWhenRepeated() {
    Job job = Inputs.job(folder, PROMPT);
    List<Hash> bought;
    try (Plan plan = Inputs.planner(job, DOCUMENTS, 1).sample(12, 1).plan()) {
      bought = Inputs.hashes(Inputs.requests(plan));
    }

    try (Plan again =
        Inputs.planner(job, DOCUMENTS, 1)
            .settled(Inputs.spark().parallelize(bought, 1))
            .sample(12, 1)
            .plan()) {
      assertThat(again.stats().settled()).isEqualTo(12);
      assertThat(Inputs.requests(again)).isEmpty();
      assertThat(again.preview()).isPresent();
    }
  }

  @Test
  void cutsOneGiantGroupAndStopsAtTheInputsSize() {
    Job job = Inputs.job(folder, PROMPT);
    List<String[]> rows =
        IntStream.range(0, 50).mapToObj(i -> new String[] {"doc", "", "", "why " + i}).toList();

    assertThat(prompts(Inputs.planner(job, rows, 1).sample(7, 1))).hasSize(7);
    assertThat(prompts(Inputs.planner(job, rows, 1).sample(51, 1))).hasSize(50);
  }

  private static List<List<Segment>> prompts(Planner planner) {
    try (Plan plan = planner.plan()) {
      return Inputs.requests(plan).stream().map(Request::segments).toList();
    }
  }
}
