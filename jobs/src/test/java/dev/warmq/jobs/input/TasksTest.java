package dev.warmq.jobs.input;

import static dev.warmq.jobs.input.Scans.prompts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.TestJobs;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class TasksTest {
  private final SparkSession spark = TestSpark.session().newSession();

  @Test
  void asksEveryQuestionOfEveryRow() {
    spark
        .sql(
            "SELECT concat('d', id) AS Doc, id, -id AS gold, 0 AS unused, NULL AS note FROM range(3)")
        .createOrReplaceTempView("docs");
    Job job =
        job(
            "table: docs, id: id, keep: [id, note], expected: gold, filter: id > 0,"
                + " tasks: {who: 'Who {{doc}}?', when: 'When?'}",
            "context: '{{doc}}'\ntask: '{{task}}'");

    Tasks tasks = Tasks.open(spark, job);

    assertThat(tasks.keyWidth()).isEqualTo(2);
    assertThat(tasks.carriedSchema().simpleString())
        .isEqualTo("struct<id:bigint,task:string,note:string,gold:bigint>");
    assertThat(prompts(tasks, job))
        .containsExactly("d1|Who d1?", "d1|When?", "d2|Who d2?", "d2|When?");
    assertThat(tasks.rows().map(row -> row.getString(1) + row.getLong(3)).collect())
        .containsExactly("who-1", "when-1", "who-2", "when-2");
  }

  @Test
  void spellsValuesAlikeInEveryLocaleZoneAndPartitioning() {
    Job job = job("id: id", "task: go\nfields: {columns: [a, b, c, d, e, f, g, h, i, j, k]}");
    String sql =
        """
        SELECT id, 2e23 AS a, CAST(0.1 AS float) AS b, 1234.50 AS c, DATE'2024-02-29' AS d,
          TIMESTAMP'2024-03-01 00:30:00.25Z' AS e, TIMESTAMP_NTZ'2024-03-01 00:30:00' AS f,
          map('b', array(1e-5, NULL), 'a', array(3d)) AS g, named_struct('z', '"', 'a', true) AS h,
          CAST('bytes' AS binary) AS i, INTERVAL 90 MINUTES AS j, double('NaN') AS k
        FROM range(0, 3, 1, %s)""";
    String expected =
        """
        a: 200000000000000000000000.0
        |b: 0.1
        |c: 1234.50
        |d: 2024-02-29
        |e: 2024-03-01T00:30:00.25Z
        |f: 2024-03-01T00:30:00
        |g: {"a":[3.0],"b":[0.00001,null]}
        |h: {"a":true,"z":"\\""}
        |i: bytes
        |j: PT1H30M
        |go""";
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    try {
      int partitions = 1;
      for (String place :
          List.of("en-US UTC", "de-DE America/Adak", "th-TH-u-nu-thai Asia/Kabul")) {
        Locale.setDefault(Locale.forLanguageTag(place.split(" ")[0]));
        TimeZone.setDefault(TimeZone.getTimeZone(place.split(" ")[1]));
        Tasks tasks = Tasks.of(spark.sql(sql.formatted(partitions++)), job);
        assertThat(prompts(tasks, job)).containsExactly(expected, expected, expected);
      }
    } finally {
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
    }
  }

  @Test
  void namesWhatIsWrong() {
    Dataset<Row> rows = spark.sql("SELECT 1 AS id, array(1) AS list, 1 AS x, 2 AS x");
    assertRefused(rows, "id: key", "no column 'key'", "input.id", "id, list");
    assertRefused(rows, "id: list", "array<int>", "input.id");
    assertRefused(rows, "id: id, keep: x", "2 columns named 'x'");
    assertRefused(rows, "id: id, filter: 'gone > 1'", "input.filter", "gone");
    assertRefused(rows, "id: id, filter: 'id >'", "input.filter", "Syntax");
    assertThatThrownBy(() -> Tasks.open(spark, job("id: id, table: gone", "task: go")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("input.table", "gone");
  }

  @Test
  void refusesAColumnThatOnlyAnotherLanguagesPlaceholderNames() {
    Dataset<Row> rows = spark.sql("SELECT 1 AS id, 'a' AS note");
    assertThatThrownBy(() -> Tasks.of(rows, job("id: id", "task: 'Read {Note}'")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("prompt.task has {Note}", "{{Note}}");
    for (String foreign : List.of("${note}", "$note", "%(note)s", "{note!r}", "<%= note %>")) {
      assertThatThrownBy(
              () -> Tasks.of(rows, job("id: id, tasks: ['" + foreign + "']", "task: '{{task}}'")))
          .hasMessageContainingAll("input.tasks has", "{{note}}");
    }
    Job meant = job("id: id", "task: '{{note}} {note} { id } {{{{id}} {other}'");
    assertThat(prompts(Tasks.of(rows, meant), meant))
        .containsExactly("a {note} { id } {{id}} {other}");
  }

  private static void assertRefused(Dataset<Row> rows, String input, String... words) {
    assertThatThrownBy(() -> Tasks.of(rows, job(input, "task: go")))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll(words);
  }

  private static Job job(String input, String prompt) {
    return TestJobs.job(Path.of(""), input, prompt);
  }
}
