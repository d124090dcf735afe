package dev.warmq.jobs.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.simulator.Fault;
import dev.warmq.client.simulator.Prompt;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.input.Tasks;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.report.Monitor;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Exit;
import dev.warmq.jobs.run.Run;
import dev.warmq.jobs.run.RunOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparisonTest {
  private static final int ROWS = 40;
  private static final int QUESTIONS = 5;
  private static final String TERMS =
      """
      api: %s
      base_url: %s
      model: m
      limits: {concurrency: 4}
      cache: {mode: %s, ttl: 5m, min_tokens: 128}
      prices: {input: 2, cache_read: 0.2, cache_write: 2.5, output: 10}
      """;
  private static final RunOptions SAMPLE = new RunOptions(10L, false, false, null, false);

  private final SparkSession spark = TestSpark.session();
  private final List<SimulatedProvider> servers = new ArrayList<>();
  @TempDir Path folder;

  @BeforeEach
  void writeInput() throws IOException {
    List<String> lines = new ArrayList<>();
    for (int id = 0; id < ROWS; id++) {
      String document = ("Lease " + id / QUESTIONS + " says much. ").repeat(150);
      String label = id % QUESTIONS == 0 ? "null" : "\"q" + id % QUESTIONS + "\"";
      lines.add(
          "{\"id\":%d,\"document\":\"%s\",\"question\":\"q%d\",\"label\":%s}"
              .formatted(id, document, id % QUESTIONS, label));
    }
    Files.write(folder.resolve("rows.jsonl"), lines);
    writeJob("a.yaml", "");
  }

  @AfterEach
  void stopServers() {
    servers.forEach(SimulatedProvider::close);
  }

  @Test
  void billsEqualEachProvidersBooksAndAnswersAreScored() throws Exception {
    SimulatedProvider a = serve("a.yaml", "anthropic");
    SimulatedProvider b = serve("b.yaml", "openai-chat");
    SimulatedProvider c = serve("c.yaml", "gemini");
    a.faults().at(Fault.GARBLED, 7);
    b.answerWith(prompt -> "{ \"answer\" : \"" + question(prompt).replace("q1", "no") + "\" }");
    c.faults().refuseOn("q2");

    Comparison.Outcome outcome = compare(RunOptions.DEFAULT, "a.yaml", "b.yaml", "c.yaml");

    List<Entry> entries = outcome.entries();
    assertThat(outcome.exit()).isEqualTo(Exit.FAILED_ROWS);
    for (int i = 0; i < entries.size(); i++) {
      assertThat(entries.get(i).costUsd()).isEqualByComparingTo(servers.get(i).books().bill());
      assertThat(entries.get(i).projectedCostUsd()).isEqualByComparingTo(entries.get(i).costUsd());
      assertThat(entries.get(i).cachedShare()).isEqualTo(servers.get(i).books().cachedShare());
    }
    assertThat(entries).extracting(Entry::calls).containsExactly(41L, 40L, 40L);
    assertThat(entries).extracting(Entry::accuracy).containsExactly(1.0, 0.75, 0.75);
    assertThat(entries.get(0).agreementWith()).isEqualTo(Map.of("b", 0.8, "c", 1.0));
    assertThat(entries.get(1).agreement()).isEqualTo((32 + 24) / (40.0 + 32));
    assertThat(entries.get(2).failures()).isEqualTo(Map.of("refused", 8L));
    assertThat(entries.get(2).costPerThousandValidRowsUsd())
        .isEqualByComparingTo(c.books().bill().multiply(new BigDecimal("31.25")));
    JsonNode json = new ObjectMapper().readTree(folder.resolve("out/compare.json").toFile());
    assertThat(json.findValuesAsText("provider")).containsExactly("a", "b", "c");
    assertThat(json.get(1).get("cost_usd").asDouble()).isEqualTo(b.books().bill().doubleValue());
    assertThat(json.get(0).get("cached_share").asDouble()).isGreaterThan(0.7);
    assertThat(table("calls").count()).isEqualTo(121);
    assertThat(folder.resolve("out/results")).doesNotExist();
  }

  @Test
  void aRunAfterAComparisonGetsItsOwnProvidersAnswers() throws Exception {
    SimulatedProvider a = serve("a.yaml", "anthropic");
    SimulatedProvider b = serve("b.yaml", "anthropic").answerWith(prompt -> "{\"answer\":\"b\"}");
    run();
    compare(SAMPLE, "a.yaml", "b.yaml");

    writeJob("b.yaml", "");
    run();

    assertThat(List.of(a.books().calls(), b.books().calls())).containsOnly((long) ROWS);
    assertThat(table("results").where("data.answer = 'b'").count()).isEqualTo(ROWS);
  }

  @Test
  void labelsMayBeKeyedByTask() throws Exception {
    serve("a.yaml", "anthropic");
    Files.writeString(
        folder.resolve("rows.jsonl"),
        """
        {"id": 1, "document": "One.", "label": {"first": "q1", "second": "no"}}
        {"id": 2, "document": "Two.", "label": {"first": "q1"}}
        {"id": 3, "document": "Three.", "label": {"second": "q2"}}
        """);
    edit("job.yaml", "id: id,", "id: id, tasks: {first: q1, second: q2},");
    edit("job.yaml", "{{question}}", "{{task}}");

    Entry entry = compare(RunOptions.DEFAULT, "a.yaml").entries().get(0);

    assertThat(entry.gradedRows()).isEqualTo(4);
    assertThat(entry.accuracy()).isEqualTo(0.75);
  }

  @Test
  void filesWithOneNameAndOneHashAreBothCalledAndStayApart() throws Exception {
    SimulatedProvider x = serve("x/p.yaml", "anthropic");
    SimulatedProvider y = serve("y/p.yaml", "anthropic").answerWith(prompt -> "{\"answer\":\"\"}");
    writeJob("y/p.yaml", "");

    compare(RunOptions.DEFAULT, "x/p.yaml");
    compare(RunOptions.DEFAULT, "x/p.yaml", "y/p.yaml");
    List<Entry> again = compare(RunOptions.DEFAULT, "y/../y/p.yaml", "x/p.yaml").entries();
    Run.Outcome run = run();

    assertThat(servers).allMatch(server -> server.books().calls() == ROWS);
    assertThat(again).extracting(Entry::provider).containsExactly("y/p.yaml", "x/p.yaml");
    assertThat(again).extracting(Entry::accuracy).containsExactly(0.0, 1.0);
    assertThat(again).allMatch(entry -> entry.newCalls() == 0 && entry.rows().reused() == ROWS);
    assertThat(again.get(0).costUsd()).isEqualByComparingTo(y.books().bill());
    assertThat(again.get(1).costUsd()).isEqualByComparingTo(x.books().bill());
    assertThat(run.exit()).isEqualTo(Exit.DONE);
    Row sums = table("results").selectExpr("count(*)", "sum(cost_usd)").first();
    assertThat(sums.getLong(0)).isEqualTo(ROWS);
    assertThat(sums.getDecimal(1)).isEqualByComparingTo(x.books().bill());
  }

  @Test
  void reusesARunAtItsOriginalCostButNotAnotherModels() throws Exception {
    SimulatedProvider x = serve("x/p.yaml", "anthropic");
    SimulatedProvider y = serve("y/p.yaml", "anthropic");
    writeJob("y/p.yaml", "");
    run();
    List<Path> results = files("out/results");
    BigDecimal paid = y.books().bill();
    edit("y/p.yaml", "input: 2,", "input: 2.25,");

    Entry reused = compare(RunOptions.DEFAULT, "x/p.yaml", "y/p.yaml").entries().get(1);

    assertThat(List.of(x.books().calls(), y.books().calls())).containsOnly((long) ROWS);
    assertThat(reused.costUsd()).isEqualByComparingTo(paid);
    assertThat(reused.newCostUsd()).isZero();
    assertThat(files("out/results")).isEqualTo(results);

    edit("x/p.yaml", "model: m", "model: m\nparams: {temperature: 0}");
    Entry edited = compare(RunOptions.DEFAULT, "x/p.yaml").entries().get(0);

    assertThat(edited.calls()).isEqualTo(ROWS);
    assertThat(edited.rows().reused()).isZero();
    assertThat(edited.costUsd()).isEqualByComparingTo(edited.newCostUsd());
  }

  @Test
  void aSampleProjectsTheWholeBillAndARunBuysOnlyTheRest() throws Exception {
    SimulatedProvider a = serve("a.yaml", "anthropic");
    SimulatedProvider b = serve("b.yaml", "openai-chat");

    Comparison.Outcome sampled = compare(SAMPLE, "a.yaml", "b.yaml");
    run();
    Entry later = compare(SAMPLE, "a.yaml", "b.yaml").entries().get(0);

    Entry first = sampled.entries().get(0);
    assertThat(sampled.exit()).isEqualTo(Exit.DONE);
    assertThat(first.rows()).isEqualTo(new Entry.Rows(10, 10, 0, 0, 0));
    assertThat(first.agreement()).isEqualTo(1.0);
    assertThat(a.books().calls()).isEqualTo(ROWS);
    assertThat(b.books().calls()).isEqualTo(10);
    assertThat(first.projectedCostUsd()).isCloseTo(a.books().bill(), withinPercentage(1));
    assertThat(later.costUsd()).isEqualByComparingTo(first.costUsd());
  }

  @Test
  void oneBudgetTakesASlowProviderAsFarAsAQuickOneAndCapsResumptions() throws Exception {
    SimulatedProvider a = serve("a.yaml", "anthropic");
    SimulatedProvider b = serve("b.yaml", "anthropic");
    b.faults().slowBy(Duration.ofSeconds(1)).at(Fault.SLOW, 1);
    writeJob("a.yaml", "budget_usd: 0.04");

    Comparison.Outcome stopped = compare(RunOptions.DEFAULT, "a.yaml", "b.yaml");
    Comparison.Outcome resumed = compare(RunOptions.DEFAULT, "a.yaml", "b.yaml");

    assertThat(List.of(stopped.exit(), resumed.exit())).containsOnly(Exit.STOPPED);
    assertThat(stopped.entries()).allMatch(entry -> entry.rows().ok() >= 10);
    // Either may win what is left of the shares, and finish.
    assertThat(stopped.entries())
        .filteredOn(entry -> entry.rows().pending() > 0)
        .isNotEmpty()
        .allSatisfy(entry -> assertThat(entry.stopReason()).contains("$0.04 budget"));
    assertThat(a.books().bill().add(b.books().bill()))
        .isBetween(new BigDecimal("0.032"), new BigDecimal("0.04"));

    RunOptions tomorrow = new RunOptions(null, false, false, "tomorrow", false);
    assertThat(compare(tomorrow, "a.yaml", "b.yaml").exit()).isEqualTo(Exit.DONE);
    assertThat(servers).allMatch(server -> server.books().calls() == ROWS);
  }

  @Test
  void aBatchProviderThatItsShareStoppedBuysNothingTwice() throws Exception {
    SimulatedProvider a = serve("a.yaml", "anthropic");
    SimulatedProvider b = serve("b.yaml", "anthropic");
    edit("a.yaml", "output: 10}", "output: 10, batch_factor: 0.5}\ntier: batch");
    b.faults().credit(new BigDecimal("0.001"));
    writeJob("a.yaml", "budget_usd: 0.025");

    Entry batched = compare(RunOptions.DEFAULT, "a.yaml", "b.yaml").entries().get(0);

    assertThat(batched.stopReason()).contains("its share is used");
    assertThat(a.books().billedCalls()).isPositive().isEqualTo(batched.rows().ok());
  }

  @Test
  void oneProvidersFailureLeavesTheOthersAndItResumes() throws Exception {
    SimulatedProvider a = serve("a.yaml", "anthropic");
    SimulatedProvider b = serve("b.yaml", "openai-chat");
    a.faults().credit(new BigDecimal("0.005"));

    Comparison.Outcome broken = compare(RunOptions.DEFAULT, "a.yaml", "b.yaml");
    a.faults().clear();
    Comparison.Outcome resumed = compare(RunOptions.DEFAULT, "a.yaml", "b.yaml");

    assertThat(broken.exit()).isEqualTo(Exit.STOPPED);
    assertThat(broken.entries().get(0).stopReason()).contains("credit balance");
    assertThat(broken.entries().get(1).rows().ok()).isEqualTo(ROWS);
    assertThat(resumed.exit()).isEqualTo(Exit.DONE);
    assertThat(List.of(a.books().billedCalls(), b.books().calls())).containsOnly((long) ROWS);
    assertThat(resumed.entries().get(0).costUsd()).isEqualByComparingTo(a.books().bill());
  }

  @Test
  void providersAreCalledSideBySide() throws Exception {
    CountDownLatch bothCalled = new CountDownLatch(2);
    AtomicInteger met = new AtomicInteger();
    for (String file : List.of("a.yaml", "b.yaml")) {
      serve(file, "anthropic").atCall(1, () -> met.addAndGet(meet(bothCalled) ? 1 : 0));
    }

    compare(SAMPLE, "a.yaml", "b.yaml");

    assertThat(met).hasValue(2);
  }

  @Test
  void aWrongFileStopsAllBeforeAnythingIsSent() throws Exception {
    serve("a.yaml", "gemini");
    serve("b.yaml", "openai-chat");
    edit("b.yaml", "model: m", "model: m\napi_key_file: absent.txt");

    assertThatThrownBy(() -> compare(RunOptions.DEFAULT, "a.yaml", "b.yaml"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("b: api_key_file", "absent.txt");
    assertThatThrownBy(() -> compare(RunOptions.DEFAULT, "a.yaml", "./a.yaml"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("twice");
    serve("c.yaml", "anthropic");
    edit("c.yaml", "model: m", "model: m\nvendor: anthropic");
    edit("job.yaml", ", additionalProperties: false", "");
    assertThatThrownBy(() -> compare(RunOptions.DEFAULT, "a.yaml", "c.yaml"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("Provider c would refuse");
    assertThat(servers).allMatch(server -> server.books().calls() == 0);
  }

  @Test
  void estimatingAndSimulatingCallNoRealProvider() throws Exception {
    serve("a.yaml", "anthropic");
    serve("<i>b.yaml", "openai-responses");
    Job job = job();

    List<Quote> quotes =
        Quote.of(spark, contenders(job, "a.yaml", "<i>b.yaml"), Tasks.open(spark, job), SAMPLE);

    assertThat(folder.resolve("out")).doesNotExist();
    assertThat(quotes).allMatch(q -> q.toSend().calls() == 10 && q.wholeInput().calls() == ROWS);
    assertThat(CompareText.ofQuotes(job, quotes)).containsPattern("Requests to send +10 +10");

    List<Entry> entries =
        compare(new RunOptions(null, true, false, null, false), "a.yaml", "<i>b.yaml").entries();

    assertThat(servers).allMatch(server -> server.books().calls() == 0);
    assertThat(files("out")).containsExactly(folder.resolve("out/simulated"));
    assertThat(entries)
        .allSatisfy(
            e -> assertThat(e.costUsd()).isPositive().isEqualByComparingTo(e.simulatorBillUsd()));
    assertThat(CompareText.of(job, entries)).containsPattern("Valid rows +40 +40");
    assertThat(folder.resolve("out/simulated/compare.html"))
        .content()
        .contains("&lt;i&gt;b")
        .doesNotContain("<i>");
  }

  @Test
  void aRetryThatIsStoppedSaysWhy() throws Exception {
    SimulatedProvider server = serve("a.yaml", "anthropic");
    server.faults().refuseOn("Lease");
    compare(SAMPLE, "a.yaml");
    server.requireKey("another");

    Comparison.Outcome retry = compare(new RunOptions(10L, false, true, null, false), "a.yaml");

    assertThat(retry.exit()).isEqualTo(Exit.STOPPED);
    assertThat(retry.entries().get(0).stopReason()).contains("401");
  }

  /** Starts a provider that answers each question with its own text, and writes its file. */
  private SimulatedProvider serve(String file, String api) throws IOException {
    String mode = api.equals("anthropic") ? "explicit" : "automatic";
    SimulatedProvider server =
        SimulatedProvider.start(
                ProviderFile.parse(TERMS.formatted(api, "http://127.0.0.1:1", mode)),
                Traits.instant())
            .answerWith(prompt -> "{\"answer\":\"" + question(prompt) + "\"}");
    servers.add(server);
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), TERMS.formatted(api, server.baseUrl(), mode));
    return server;
  }

  private static String question(Prompt prompt) {
    String text = prompt.text();
    return text.substring(text.length() - 2);
  }

  private static boolean meet(CountDownLatch latch) {
    latch.countDown();
    try {
      return latch.await(20, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void writeJob(String provider, String more) throws IOException {
    Files.writeString(
        folder.resolve("job.yaml"),
        """
        name: leases
        input: {path: rows.jsonl, id: id, expected: label}
        output: out
        provider: %s
        %s
        prompt:
          schema: {type: object, properties: {answer: {type: string}}, required: [answer], additionalProperties: false}
          context: ["{{document}}"]
          task: "{{question}}"
          max_output_tokens: 20
        """
            .formatted(provider, more));
  }

  private void edit(String file, String from, String to) throws IOException {
    Files.writeString(
        folder.resolve(file), Files.readString(folder.resolve(file)).replace(from, to));
  }

  private Job job() {
    return JobFile.read(folder.resolve("job.yaml"));
  }

  private List<Contender> contenders(Job job, String... files) throws IOException {
    return Contender.read(
        job, folder.resolve("job.yaml"), Stream.of(files).map(folder::resolve).toList());
  }

  private Comparison.Outcome compare(RunOptions options, String... files) throws Exception {
    Job job = job();
    return Comparison.run(
        spark, job, contenders(job, files), Tasks.open(spark, job), options, quiet());
  }

  private Run.Outcome run() throws Exception {
    Job job = job();
    return Run.of(spark, job, Tasks.open(spark, job), RunOptions.DEFAULT, quiet());
  }

  private static Controls quiet() {
    return new Controls(
        new Monitor.Display(new PrintStream(OutputStream.nullOutputStream()), false));
  }

  private Dataset<Row> table(String name) {
    return spark.read().parquet(folder.resolve("out").resolve(name).toString());
  }

  private List<Path> files(String path) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(path))) {
      return files.sorted().toList();
    }
  }
}
