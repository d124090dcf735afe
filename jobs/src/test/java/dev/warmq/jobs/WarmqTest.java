package dev.warmq.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.provider.ProviderFile;
import dev.warmq.client.simulator.SimulatedProvider;
import dev.warmq.client.simulator.Traits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Tuple2;

class WarmqTest {
  private static final String KEY = "made-up-key-0123456789-abcdef";
  private static final String TERMS =
      "api: openai-chat, model: m, prices: {input: 1, cache_read: 0.1, output: 2}, base_url: ";

  private final SimulatedProvider server =
      SimulatedProvider.start(
              ProviderFile.parse("{" + TERMS + "'http://127.0.0.1:1/v1'}"), Traits.instant())
          .answerWith(prompt -> "re: " + prompt.text());
  @TempDir Path folder;

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void leavesTheSessionAsItWasAndItsResultsSendNothing() throws Exception {
    SparkSession spark = TestSpark.session();
    Dataset<Row> rows = rows(spark, 20, "concat('row ', id)");
    rows.write().parquet(folder.resolve("own").toString());
    Map<String, String> before = settings(spark);
    int persisted = spark.sparkContext().getPersistentRDDs().size();

    Warmq.Result result = job("").run(rows);

    assertThat(settings(spark)).isEqualTo(before);
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isEqualTo(persisted);
    assertThat(result.exitCode()).isZero();
    assertThat(result.summary().costUsd()).isEqualByComparingTo(server.books().bill());
    assertThat(result.results().sort("text").collectAsList()).hasSize(20);
    assertThat(answeredRightly(result)).isEqualTo(20);
    assertThat(server.books().calls()).isEqualTo(20);
  }

  @Test
  void rowsThatDifferAtEachEvaluationGetTheirOwnAnswers() throws Exception {
    Dataset<Row> rows = rows(TestSpark.session(), 30, "reflect('java.util.UUID', 'randomUUID')");
    assertThat(rows.collectAsList()).isNotEqualTo(rows.select("*").collectAsList());

    assertThat(answeredRightly(job("").run(rows))).isEqualTo(30);
    assertThat(server.books().calls()).isEqualTo(30);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"array(struct())", "array(make_interval(1))", "named_struct('a', 1, 'A', 2)"})
  void aKeptColumnThatResultsCannotHoldIsRefusedBeforeAnyCall(String value) {
    assertThatThrownBy(() -> runKeeping(value))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("odd", "input.keep");
    assertThat(server.books().calls()).isZero();
  }

  @Test
  void aKeptColumnWithoutATypeIsStoredAsText() throws Exception {
    Dataset<Row> results =
        runKeeping("named_struct('a', null, 'b', array(null), 'c', map())").results();

    assertThat(results.schema().apply("odd").dataType().simpleString())
        .isEqualTo("struct<a:string,b:array<string>,c:map<string,string>>");
    assertThat(results.where("odd.a IS NULL AND size(odd.b) = 1").count()).isEqualTo(2);
  }

  @Test
  void aSecondRunInOneSessionHasFreshResultsEvenIfTheFirstWereCached() throws Exception {
    SparkSession spark = TestSpark.session();
    Dataset<Row> first = job("").run(rows(spark, 10, "concat('row ', id)")).results().cache();
    assertThat(first.count()).isEqualTo(10);

    Warmq.Result second = job("").run(rows(spark, 15, "concat('row ', id)"));

    assertThat(answeredRightly(second)).isEqualTo(15);
    assertThat(server.books().calls()).isEqualTo(15);
    first.unpersist();
  }

  @Test
  void aWrongInputThrowsBeforeAnythingIsSent() {
    Dataset<Row> rows = TestSpark.session().range(3).toDF();

    assertThatThrownBy(() -> job("").run(rows))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("no column 'body'");
    assertThat(server.books().calls()).isZero();
  }

  @Test
  void underKryoAndAnEventLogKeysFromAFileOrAnAliasReachOnlyTheProvider() throws Exception {
    Path secrets = Files.createDirectory(folder.resolve("secrets"));
    Path events = Files.createDirectory(folder.resolve("events"));
    Files.writeString(secrets.resolve("key.txt"), KEY + "\r\n");
    String store = "jceks://file" + secrets.resolve("keys.jceks");
    storeKey(store, "llm.key");
    server.requireKey(KEY);
    TestSpark.session().stop();

    try (SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.warehouse.dir", "target/warehouse")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.eventLog.enabled", "true")
            .config("spark.eventLog.compress", "false")
            .config("spark.eventLog.dir", events.toString())
            .config("spark.hadoop." + CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, store)
            .getOrCreate()) {
      Dataset<Row> rows = rows(spark, 20, "concat('row ', id)");
      Warmq fromFile = job(", api_key_file: '" + secrets.resolve("key.txt") + "'");

      assertThat(answeredRightly(fromFile.sample(5).run(rows))).isEqualTo(5);
      assertThat(answeredRightly(job(", api_key_alias: llm.key").run(rows))).isEqualTo(20);
      assertThat(server.books().calls()).isEqualTo(20);
    }

    assertThat(filesWith("SparkListenerTaskEnd"))
        .singleElement()
        .matches(f -> f.startsWith(events));
    assertThat(filesWith(KEY)).containsExactly(secrets.resolve("key.txt"));
  }

  private Warmq job(String key) {
    return Warmq.fromYaml(
        """
        name: echo
        input: {id: id, keep: [body]}
        output: '%s'
        provider: {%s'%s'%s}
        prompt: {task: "{{body}}"}
        """
            .formatted(folder.resolve("out"), TERMS, server.baseUrl(), key));
  }

  private static Dataset<Row> rows(SparkSession spark, int count, String body) {
    return spark.range(count).selectExpr("id", body + " AS body");
  }

  private static long answeredRightly(Warmq.Result result) {
    return result.results().where("text = concat('re: ', body)").count();
  }

  private static Map<String, String> settings(SparkSession spark) {
    Map<String, String> all = new TreeMap<>();
    spark.conf().getAll().foreach(entry -> all.put("sql " + entry._1(), entry._2()));
    for (Tuple2<String, String> entry : spark.sparkContext().getConf().getAll()) {
      all.put("spark " + entry._1(), entry._2());
    }
    for (Map.Entry<String, String> entry : spark.sparkContext().hadoopConfiguration()) {
      all.put("hadoop " + entry.getKey(), entry.getValue());
    }
    spark.sparkContext().getLocalProperties().forEach((k, v) -> all.put("local " + k, "" + v));
    return all;
  }

  private static void storeKey(String store, String alias) throws IOException {
    Configuration hadoop = new Configuration();
    hadoop.set(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH, store);
    CredentialProvider credentials = CredentialProviderFactory.getProviders(hadoop).get(0);
    credentials.createCredentialEntry(alias, KEY.toCharArray());
    credentials.flush();
  }

  private List<Path> filesWith(String text) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (Files.readString(file, ISO_8859_1).contains(text)) {
          found.add(file);
        }
      }
    }
    return found;
  }

  private Warmq.Result runKeeping(String value) throws Exception {
    return Warmq.fromYaml(
            "{name: t, input: {id: id, keep: [odd]}, output: '%s', provider: {%s'%s'}, prompt: {task: go}}"
                .formatted(folder.resolve("out"), TERMS, server.baseUrl()))
        .run(TestSpark.session().range(2).selectExpr("id", value + " AS odd"));
  }
}
