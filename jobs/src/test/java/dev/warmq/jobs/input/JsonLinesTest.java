package dev.warmq.jobs.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.jobs.TestSpark;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.TestJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JsonLinesTest {
  @TempDir Path folder;

  @Test
  void eachRowIsSentAsItsOwnJson() throws IOException {
    List<String> prompts =
        prompts(
            "keep: [v]",
            "task: '{{v}}'",
            "{'id': 1, 'v': {'Total': 1, 'a': null}}",
            "{'id': 2, 'v': {'total': 1.50, 'someone@example.com': [1e3, NaN]}}",
            "{'id': 3, 'V': 9007199254740993}",
            "{'id': 4, 'v': 0.12345678901234567890123}",
            "{'id': 5, 'v': '007'}",
            "{'id': 6, 'v': 1e999999999}",
            "{'id': 7}");

    assertThat(prompts)
        .containsExactly(
            "{\"Total\":1,\"a\":null}",
            "{\"someone@example.com\":[1000.0,null],\"total\":1.5}",
            "9007199254740993",
            "0.12345678901234567890123",
            "007",
            "1E+999999999",
            "Column 'v' is null");
  }

  @Test
  void rowsOfOneShapeAreSentAsATypedTableOfThemIs() throws IOException {
    String prompt =
        """
        task: '{{meta}}'
        normalize: true
        fields: {columns: [n, x, tags]}
        history: {column: turns}
        tools: {column: tools}
        chunks: {column: chunks, top: 2, template: '{{chunk_id}}:{{text}}'}""";
    String row =
        """
        {'id': %d, 'n': 3, 'x': 2.0, 'tags': [], 'meta': {'b': 'e\\u0301 \\r\\n', 'a': 1e-5}, \
        'turns': [{'Role': 'user', 'content': 'Hi'}], \
        'tools': [{'name': 't', 'parameters': {'type': 'object', \
          'properties': {'z': {'type': 'string'}, 'a': {'type': 'string'}}}}], \
        'chunks': [{'chunk_id': 10, 'score': 0.5, 'text': 'a'}, \
          {'chunk_id': 9, 'score': 0.7, 'text': 'b'}, {'chunk_id': 1, 'score': 0.1, 'text': 'c'}]}""";
    List<String> fromJson = prompts("", prompt, row.formatted(1), row.formatted(2));

    Job job = job("", prompt);
    Tasks typed =
        Tasks.of(TestSpark.session().read().json(folder.resolve("a.jsonl").toString()), job);
    assertThat(fromJson)
        .isEqualTo(Scans.prompts(typed, job))
        .allMatch(sent -> sent.contains("9:b|10:a"));
  }

  @Test
  void aRowOfAnotherShapeFailsAlone() throws IOException {
    assertThat(
            prompts(
                "",
                "task: Go\nchunks: {column: c, top: 1}",
                "{'id': 1, 'c': 'no list'}",
                "{'id': 2, 'c': [{'text': 'a'}, {'text': 'b'}]}",
                "{'id': 3, 'c': [{'text': 'a', 'score': 1}, {'text': 'b', 'score': 1.5}]}"))
        .containsExactly(
            "Column 'c' is not a list of objects, which prompt.chunks needs",
            "Column 'c' has no numeric score, which prompt.chunks.top needs",
            "b|Go");
  }

  @Test
  void keptColumnsAreTypedOnlyWhereNothingIsLost() throws IOException {
    String input = "keep: [n, x, big, cased, meta], filter: meta.year > 2020";
    assertThat(
            prompts(
                input,
                "task: '{{id}}'",
                "{'id': 1234567890123456789, 'n': 1, 'x': 1, 'big': 1, 'cased': {'A': 1}, 'meta': {'year': 2021}}",
                "{'id': 3.0, 'n': 2, 'x': 0.5, 'big': 12345678901234567890, 'cased': {'a': 1}, 'meta': {'tags': ['t']}}"))
        .containsExactly("1234567890123456789");

    assertThat(
            Tasks.open(TestSpark.session(), job(input, "task: Go")).carriedSchema().simpleString())
        .isEqualTo(
            "struct<id:string,n:bigint,x:double,big:decimal(38,0),cased:string,"
                + "meta:struct<tags:array<string>,year:bigint>>");
  }

  @Test
  void namesAColumnThatNoRowHasOrThatOneHasTwice() {
    assertThatThrownBy(() -> prompts("", "task: '{{text}}'", "{'id': 1, 'txt': 'a'}"))
        .hasMessageContaining(
            "no column 'text', which prompt.task needs. Its columns are: id, txt.");
    assertThatThrownBy(() -> prompts("", "task: '{{text}}'", "{'id': 1, 'Text': 'a', 'TEXT': 'b'}"))
        .hasMessageContaining("line 1: it has several keys named 'text'");
  }

  private Job job(String input, String prompt) {
    return TestJobs.job(folder, "id: id, path: a.jsonl, " + input, prompt);
  }

  private List<String> prompts(String input, String prompt, String... lines) throws IOException {
    Files.writeString(folder.resolve("a.jsonl"), String.join("\n", lines).replace('\'', '"'));
    Job job = job(input, prompt);
    return Scans.prompts(Tasks.open(TestSpark.session(), job), job);
  }
}
