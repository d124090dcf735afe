package dev.warmq.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.TestJobs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetInputTest {
  private static final String ID_AND_TEXT = "required int32 id; optional binary text (STRING);";

  private final SparkSession spark = TestSpark.session();

  @TempDir Path folder;

  @Test
  void readsNanosecondsAndPassesOverWhatItCannotRead() throws IOException {
    write(
        "a [1].parquet",
        """
        required int32 id; required binary raw.text;
        optional group clock { required int64 start (TIME(MICROS,false)); }
        required int64 at (TIMESTAMP(NANOS,true));
        optional group seen { repeated int64 local (TIMESTAMP(NANOS,false)); }""",
        1,
        (row, i) ->
            row.append("id", i)
                .append("raw.text", "bytes")
                .append("at", 1_700_000_000_123_456_789L)
                .addGroup("seen")
                .append("local", -1L));
    Object settings = spark.conf().getAll();

    assertThat(prompts("path: 'a [1].parquet'", "{{raw.text}} {{at}} {{seen}}"))
        .containsExactly(
            "bytes 2023-11-14T22:13:20.123456Z {\"local\":[\"1969-12-31T23:59:59.999999\"]}");
    assertThat((Object) spark.conf().getAll()).isEqualTo(settings);
    assertRefused("path: '*.parquet'", "{{clock}}", "a [1].parquet", "'clock'");
  }

  /** The resource is pyarrow's file for {@code {"id": [9], "text": [None], "tags": [[]]}}. */
  @Test
  void joinsFilesWhoseTypesDifferHarmlessly() throws IOException {
    write(
        "in/b.parquet",
        """
        required int32 ID; optional binary text (STRING);
        optional group tags (LIST) { repeated group list { optional binary element (STRING); } }""",
        1,
        (row, i) ->
            row.append("ID", i).append("text", "t").addGroup("tags").addGroup("list").add(0, "x"));
    try (InputStream untyped = getClass().getResourceAsStream("untyped.parquet")) {
      Files.copy(untyped, folder.resolve("in/a.parquet"));
    }
    assertThat(prompts("path: in", "{{id}} {{tags}}")).containsExactly("9 []", "0 [\"x\"]");
    assertThat(prompts("path: in", "{{text}}")).containsExactly("Column 'text' is null", "t");
  }

  @Test
  void readsUuidsAndTimesAsText() throws IOException {
    String uuid = "f81d4fae-7dec-11d0-a765-00a0c91e6b0";
    write(
        "a.parquet",
        """
        required fixed_len_byte_array(16) id (UUID); optional int32 ms (TIME(MILLIS,true));
        required int64 us (TIME(MICROS,false)); required int64 ns (TIME(NANOS,false));""",
        3,
        (row, i) -> {
          byte[] id = HexFormat.of().parseHex(uuid.replace("-", "") + i);
          row.append("id", Binary.fromConstantByteArray(id))
              .append("us", i * 43_200_000_000L)
              .append("ns", 1_999L);
          if (i > 0) {
            row.append("ms", 86_399_000 + i * 250);
          }
        });
    assertThat(prompts("path: a.parquet", "{{id}} {{ms}} {{us}} {{ns}}"))
        .containsExactly(
            "Column 'ms' is null",
            uuid + "1 23:59:59.25 12:00:00 00:00:00.000001",
            uuid + "2 23:59:59.5 24:00:00 00:00:00.000001");
    assertThat(prompts("path: a.parquet, filter: \"id = '" + uuid + "0'\"", "{{us}}"))
        .containsExactly("00:00:00");
  }

  @Test
  void readsDecimalsStoredAsBytes() throws IOException {
    write(
        "a.parquet",
        "required int32 id; required binary price (DECIMAL(4,2));",
        1,
        (row, i) ->
            row.append("id", i).append("price", Binary.fromConstantByteArray(new byte[] {100})));
    assertThat(prompts("path: a.parquet", "{{price}}")).containsExactly("1.00");
  }

  @Test
  void filtersByFoldersAndOtherColumns() throws IOException {
    for (String day : List.of("01", "02")) {
      write(
          "in/day=" + day + "/a.parquet",
          ID_AND_TEXT,
          2,
          (r, i) -> r.append("id", i).append("text", "t" + i));
    }
    Files.createFile(folder.resolve("in/_SUCCESS"));
    assertThat(prompts("path: in, filter: \"DAY = '02' AND text = 't1'\"", "{{day}} {{id}}"))
        .containsExactly("02 1");
  }

  @Test
  void spreadsASmallFileOverTheCores() throws IOException {
    write(
        "a.parquet",
        ID_AND_TEXT,
        800,
        (row, i) -> row.append("id", i).append("text", i + "x".repeat(999)));
    Tasks tasks = Tasks.open(spark, job("path: a.parquet", "{{text}}"));
    assertThat(tasks.rows().glom().map(List::size).collect())
        .allMatch(rows -> rows <= 600)
        .satisfies(sizes -> assertThat(sizes.stream().mapToInt(rows -> rows).sum()).isEqualTo(800));
  }

  @Test
  void namesTheFileThatIsWrong() throws IOException {
    assertRefused("path: in", "{{text}}", folder + "/in does not exist");
    write("in/a.parquet", ID_AND_TEXT, 1, (row, i) -> row.append("id", i));
    assertRefused("path: in", "{text}", "{{text}}");
    write("in/b.parquet", "required binary id (STRING);", 1, (row, i) -> row.append("id", "x"));
    assertRefused("path: in", "{{text}}", "b.parquet has no column 'text'");
    assertRefused("path: in", "go", "b.parquet holds string in column 'id'");
    Files.writeString(folder.resolve("in/c.parquet"), "PAR1 and then nothing more");
    assertRefused("path: in", "go", "Cannot read", "c.parquet");
    assertRefused("path: 'in/*.pq'", "go", "no file found");
    Files.createDirectory(folder.resolve("in/_delta_log"));
    assertRefused("path: in", "go", "input.table");
  }

  private void assertRefused(String input, String task, String... words) {
    assertThatThrownBy(() -> Tasks.open(spark, job(input, task)))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll(words);
  }

  private List<String> prompts(String input, String task) {
    Job job = job(input, task);
    return Scans.prompts(Tasks.open(spark, job), job);
  }

  private Job job(String input, String task) {
    return TestJobs.job(folder, "id: id, " + input, "task: '" + task + "'");
  }

  private void write(String name, String columns, int rows, BiConsumer<Group, Integer> fill)
      throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message row {" + columns + "}");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(folder.resolve(name).toUri()))
            .withType(schema)
            .withCompressionCodec(CompressionCodecName.GZIP)
            .withRowGroupSize(50_000L)
            .withDictionaryEncoding(false)
            .build()) {
      for (int i = 0; i < rows; i++) {
        Group row = new SimpleGroup(schema);
        fill.accept(row, i);
        writer.write(row);
      }
    }
  }
}
