package dev.warmq.jobs.render;

import static dev.warmq.jobs.render.Rows.CHUNKS;
import static dev.warmq.jobs.render.Rows.prompt;
import static dev.warmq.jobs.render.Rows.renderer;
import static dev.warmq.jobs.render.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.job.TestJobs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestHashTest {
  private static final String JOB =
      TestJobs.yaml(
          "id: id",
          """
          version: 1
          max_output_tokens: 10
          system: |
            one
            two
          fields: {columns: [a, b], order: shared}
          task: '{{a}}'""");

  private final Random random = new Random(7);

  /** Journals store these. If one changes, users buy every answer again. */
  @Test
  void staysAsStored() {
    assertThat(prompt(renderer("task: '{{a}}'", "a string"), "hello").hash())
        .hasToString("b193ee7e7c5b915ea7d67626f3e7b571");
    assertThat(hash(JOB)).hasToString("8afa9319730b0232a5546359bcb5b14e");
  }

  @Test
  void coversWhatDecidesTheAnswer() {
    assertThat(
            Stream.of(
                JOB,
                JOB.replace("version: 1", "version: 2"),
                JOB.replace("model: m", "model: n"),
                JOB.replace("model: m", "model: m, identity: other"),
                JOB.replace("model: m", "model: m, params: {temperature: 0}"),
                JOB.replace("openai-chat", "openai-responses"),
                JOB.replace("order: shared", "order: given"),
                JOB.replace("system:", "context:"),
                JOB.replace("two", "two ")))
        .map(RequestHashTest::hash)
        .doesNotHaveDuplicates();
  }

  @Test
  void leavesOutWhatDoesNot() {
    assertThat(
            Stream.of(
                JOB.replace(":1/v1", ":2/v1"),
                JOB.replace("output: 2", "output: 3"),
                JOB.replace("model: m", "model: m, limits: {concurrency: 3}"),
                JOB.replace("max_output_tokens: 10", "max_output_tokens: 20"),
                JOB.replace("name: test", "name: other"),
                JOB.replace("[a, b]", "[b, a]"),
                "\uFEFF" + JOB.replace("\n", "\r\n")))
        .doesNotContain(JOB)
        .map(RequestHashTest::hash)
        .containsOnly(hash(JOB));
  }

  @Test
  void aSchemaThatIsOnlyDescribedMakesAnotherRequest() {
    String described = JOB.replace("model: m", "model: m, structured_output: false");
    String schema = "schema: {type: object}";

    assertThat(hash(described)).isEqualTo(hash(JOB));
    assertThat(hash(described.replace("version: 1", schema)))
        .isNotEqualTo(hash(JOB.replace("version: 1", schema)));
  }

  @Test
  void keyAndToolOrderNeverShow() {
    List<Rendered> prompts = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      String schema =
          "{" + shuffled("type: object", "required: [z]", "properties: {z: {}, a: {}}") + "}";
      String tool = "{" + shuffled("name: b", "description: d", "parameters: " + schema) + "}";
      String prompt =
          shuffled(
              "task: go",
              "schema: " + schema,
              "tools: [" + shuffled(tool, "{name: a}", "{name: c}") + "]",
              "examples: [{input: i, output: {" + shuffled("a: 1", "z: 2", "y: 3", "x: 4") + "}}]");
      prompts.add(prompt(renderer("{" + prompt + "}", "a string"), ""));
    }
    assertThat(prompts).containsOnly(prompts.get(0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"canonical", "shared"})
  void chunkOrderNeverShows(String order) {
    Renderer renderer =
        renderer(
            "task: go\nchunks: {column: c, top: 4, template: '{{chunk_id}}{{text}}', order: %s}"
                .formatted(order),
            CHUNKS);
    for (int trial = 0; trial < 500; trial++) {
      List<Object> chunks = new ArrayList<>();
      for (int i = random.nextInt(10); i > 0; i--) {
        chunks.add(row(word(), random.nextInt(3), (double) random.nextInt(3), word()));
      }
      Rendered.Prompt first = prompt(renderer, chunks);
      Collections.shuffle(chunks, random);
      assertThat(prompt(renderer, chunks)).isEqualTo(first);
    }
  }

  @Test
  void differentContentNeverSharesAHash() {
    Renderer renderer =
        renderer(
            "system: '{{a}}'\ncontext: ['{{b}}', '{{c}}']\ntask: '{{d}}.'",
            "a string, b string, c string, d string");
    Map<Hash, List<String>> seen = new HashMap<>();
    for (int i = 0; i < 5000; i++) {
      Rendered.Prompt prompt = prompt(renderer, word(), word(), word(), word());
      List<String> content = prompt.segments().stream().map(s -> s.role() + s.text()).toList();
      assertThat(seen.computeIfAbsent(prompt.hash(), hash -> content)).isEqualTo(content);
    }
    assertThat(seen.values()).hasSizeGreaterThan(1000).doesNotHaveDuplicates();
  }

  private static Hash hash(String yaml) {
    return prompt(renderer(JobFile.parse(yaml, Path.of("")), "a string, b int"), "x", 2).hash();
  }

  private String shuffled(String... items) {
    List<String> list = new ArrayList<>(List.of(items));
    Collections.shuffle(list, random);
    return String.join(", ", list);
  }

  /** Few short words, so that repeats, ties and shifted boundaries are common. */
  private String word() {
    return List.of("", "a", "U", "aa", "aU", "Ua", "a ").get(random.nextInt(7));
  }
}
