package dev.warmq.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.TestJobs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextInputTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"one line", "two\nlines"})
  void readsCsvAsPeopleSaveIt(String value) throws IOException {
    String clean = "id,text\n007,\"" + value + "\"\n#8,\"a \"\"b\"\" \\\"\n";
    List<String> saved =
        List.of(
            clean,
            "\uFEFF" + clean.replace("\n", "\r\n"),
            "\uFEFF\"ID\", Text " + clean.substring(7).stripTrailing(),
            clean.replace('\n', '\r'),
            clean.replace("text\n", "text\r\n"),
            "text,id\r\n\"" + value + "\",007\n\"a \"\"b\"\" \\\",#8\r\n",
            clean.replace(',', ';'),
            clean.replace(',', '\t'),
            "\n,\n" + clean.replace("\n#", "\n\n  \n,\n#") + "\n\n",
            "\uFEFFExport\nof today,,\n\n" + clean,
            clean.replace("text\n", "text,,\n").replace("\"\n", "\",,\n"),
            "text,id\n\"" + value + "\",007\r\n\"a \"\"b\"\" \\\",#8\n");
    for (String text : saved) {
      Files.writeString(folder.resolve("a.csv"), text);
      assertThat(prompts("path: a.csv")).as(text).containsExactly("007=" + value, "#8=a \"b\" \\");
    }
  }

  @Test
  void matchesColumnsByNameAcrossFiles() throws IOException {
    Files.createDirectories(folder.resolve("in/day=1"));
    Files.writeString(folder.resolve("in/day=1/a.csv"), "id,text\n1,a\n");
    try (OutputStream out =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("in/day=1/b.csv.gz")))) {
      out.write("Text;more;id\nb;x;2\n".getBytes(StandardCharsets.UTF_8));
    }
    assertThat(prompts("path: in, filter: day = 1")).containsExactly("1=a", "2=b");
  }

  @Test
  void takesAnEncodingAndAnEscape() throws IOException {
    Files.writeString(
        folder.resolve("a.csv"),
        "id,text\n1,\"caf\u00e9 \\\"x\\\"\"\n",
        Charset.forName("windows-1252"));
    assertThatThrownBy(() -> prompts("path: a.csv")).hasMessageContaining("input.csv.encoding");
    assertThat(prompts("path: a.csv, csv: {encoding: cp1252, escape: '\\'}"))
        .containsExactly("1=caf\u00e9 \"x\"");
  }

  @Test
  void readsJsonLines() throws IOException {
    Files.writeString(
        folder.resolve("a.jsonl"),
        "\uFEFF{\"id\": \"007\", \"Text\": [1, 2]}\r\n\r\n{\"Text\": [], \"id\": \"8\"}");
    assertThat(prompts("path: a.jsonl")).containsExactly("007=[1,2]", "8=[]");
  }

  @Test
  void namesTheMalformedLine() throws IOException {
    assertRefused("a.csv", "id,text\n1,a\n2,b,c\n", "a.csv, line 3: it has 3 values");
    assertRefused("a.csv", "id,text\n1,\"a\nb\"\n2\n", "a.csv, line 4: it has 1 values");
    assertRefused("a.csv", "id,text\n1,\"a\n2,b\n", "a.csv, line 2: a quote");
    assertRefused("a.csv", "id;txt\n1;a\n", "no column 'text', which prompt.task needs");
    assertRefused("a.csv", "id,text,text\n1,a,b\n", "2 columns named 'text'");
    assertRefused("a.csv", "", "no header");
    assertRefused("a.csv", "id,text\n1,\"a\nb\"\r2,c\n3,d\n", "bare CR");
    assertRefused("a.jsonl", "{\"id\": 1}\n{\"id\": 2}{\"id\": 3}\n", "a.jsonl, line 2");
    assertRefused("a.json", "[\n{\"id\": 1}\n]", "a.json, line 1");
  }

  @Test
  void strayQuotesNeverJoinRowsUnasked() throws IOException {
    String rows = "id\ttext\n1\t\"It began\n2\tmiddle\n3\tit ended\"\n";
    for (String delimiter : List.of("\t", ",", "|")) {
      assertRefused("a.csv", rows.replace("\t", delimiter), "line 2: a quote opens a value");
      assertThat(prompts("path: a.csv, csv: {quote: none}"))
          .containsExactly("1=\"It began", "2=middle", "3=it ended\"");
      assertThat(prompts("path: a.csv, csv: {quote: '\"'}")).hasSize(1);
    }

    Files.writeString(folder.resolve("a.csv"), "id,text\n1,\"Dear Bob\nThanks, Al\"\n");
    assertThat(prompts("path: a.csv")).containsExactly("1=Dear Bob\nThanks, Al");
    Files.writeString(folder.resolve("a.csv"), "id,text\n1,'a,''b'''\n");
    assertThat(prompts("path: a.csv, csv: {quote: \"'\"}")).containsExactly("1=a,'b'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          score > 0                                  | 1 2 3 4 9007199254740993
          0.5 < `Score`                              | 1 3 4 9007199254740993
          score BETWEEN 0 AND 1                      | 1 2 5
          score IN (2, 3)                            | 9007199254740993
          abs(score * 2) = 1                         | 2
          score = 'n/a' OR score >= 3e9              | 4 6
          text = 'score' AND cast(score AS int) = 0  | 1
          id = 9007199254740992 OR id = 3            | 3
          """)
  void aFilterComparesNumbersAsNumbers(String filter, String ids) throws IOException {
    Files.writeString(
        folder.resolve("a.csv"),
        """
        id,score,text
        1,0.9,score
        2, 0.5,b
        3,1.5,c
        4,3000000000,d
        5,0,e
        6,n/a,f
        7,NaN,g
        9007199254740993,2.0,h
        """);

    assertThat(prompts("path: a.csv, filter: \"" + filter + "\""))
        .extracting(prompt -> prompt.split("=")[0])
        .containsExactly(ids.split(" "));
  }

  @Test
  void aFilterDoesNotGuessAtAFormattedNumber() throws IOException {
    Files.createDirectories(folder.resolve("in/v=1.2.3"));
    Files.writeString(folder.resolve("in/v=1.2.3/a.csv"), "id;score;text\n1;1,5;a\n");

    assertThatThrownBy(() -> prompts("path: in, filter: score > 0"))
        .hasStackTraceContaining("cannot read 1,5");
    Files.writeString(folder.resolve("wide.csv"), "id;score;text\n1;０.５;a\n");
    assertThatThrownBy(() -> prompts("path: wide.csv, filter: score > 0"))
        .hasStackTraceContaining("cannot read ０.５");
    assertThatThrownBy(() -> prompts("path: in, filter: v > 1"))
        .hasStackTraceContaining("cannot read 1.2.3");
  }

  private void assertRefused(String name, String text, String message) throws IOException {
    Files.writeString(folder.resolve(name), text);
    assertThatThrownBy(() -> prompts("path: " + name))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message);
  }

  private List<String> prompts(String input) {
    Job job = TestJobs.job(folder, "id: id, " + input, "task: '{{id}}={{text}}'");
    return Scans.prompts(Tasks.open(TestSpark.session(), job), job);
  }
}
