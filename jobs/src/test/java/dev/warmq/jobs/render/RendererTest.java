package dev.warmq.jobs.render;

import static dev.warmq.jobs.render.Rows.CHUNKS;
import static dev.warmq.jobs.render.Rows.error;
import static dev.warmq.jobs.render.Rows.prompt;
import static dev.warmq.jobs.render.Rows.renderer;
import static dev.warmq.jobs.render.Rows.row;
import static dev.warmq.jobs.render.Rows.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import java.util.Collections;
import java.util.List;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class RendererTest {
  @Test
  void sendsTheRegionsInOrder() {
    Renderer renderer =
        renderer(
            """
            task: 'Q: {{q}}'
            fields: {columns: [q, n]}
            chunks: {column: c}
            history: {column: h}
            context: ['{{d}}', fixed]
            examples: [{input: in, output: out}]
            system: be brief
            schema: {type: object}
            tools: {static: [{name: z}], column: t}""",
            "q string, n int, d string, t string, h array<struct<role: string, content: string>>,"
                + CHUNKS);
    List<?> turns = List.of(row("user", "hi"), row("Assistant", "hello"));
    Rendered.Prompt prompt =
        prompt(
            renderer,
            "why",
            null,
            "doc",
            "[{\"name\": \"a\"}]",
            turns,
            List.of(row("s", 1, 1.0, "x")));

    String tool =
        "{\"description\":\"\",\"name\":\"%s\",\"parameters\":{\"properties\":{},\"type\":\"object\"}}";
    assertThat(prompt.segments())
        .map(segment -> segment.region().key() + " " + segment.role() + " " + segment.text())
        .containsExactly(
            "tools TOOL " + tool.formatted("z"),
            "tools TOOL " + tool.formatted("a"),
            "schema SCHEMA {\"type\":\"object\"}",
            "system SYSTEM be brief",
            "examples USER in",
            "examples ASSISTANT out",
            "context USER doc",
            "context USER fixed",
            "history USER hi",
            "history ASSISTANT hello",
            "chunks USER x",
            "fields USER q: why\n",
            "task USER Q: why");
    assertThat(prompt.movable()).isEmpty();
  }

  @Test
  void insertsValuesAsTheyAre() {
    Renderer renderer = renderer("task: '{{a}}|{{{{b}}|{{b}}'", "a string, b string");
    assertThat(texts(renderer, "{{b}} <&\"$1 \r\n", "\uFFFD"))
        .containsExactly("{{b}} <&\"$1 \r\n|{{b}}|\uFFFD");
  }

  @Test
  void normalizesRowTextOnRequest() {
    Renderer renderer = renderer("task: '{{a}} '\nnormalize: true", "a string");
    assertThat(texts(renderer, " e\u0301 \t\r\n\rb \n\n")).containsExactly(" \u00e9\n\nb ");
  }

  @Test
  void failsOneRowAndGoesOn() {
    Renderer renderer =
        renderer("context: '{{d}}{{x}}'\ntask: '{{q}}'", "d string, x double, q string");
    UTF8String broken = UTF8String.fromBytes(new byte[] {'a', (byte) 0xC3});
    assertThat(error(renderer, null, 1.0, "q")).isEqualTo("Column 'd' is null");
    assertThat(error(renderer, "d", Double.NaN, "q")).isEqualTo("Column 'x' is NaN");
    assertThat(error(renderer, broken, 1.0, "q")).isEqualTo("Column 'd' is not valid UTF-8");
    assertThat(error(renderer, "d", 1.0, " \u2003\n")).contains("blank", "'q'");
    assertThat(error(renderer, "d".repeat(33 << 20), 1.0, "q")).contains("'d'", "32 MB");
    assertThat(texts(renderer, "d".repeat(2 << 20), 1.0, "q").get(0)).hasSize((2 << 20) + 3);
  }

  @Test
  void leavesOutBlankLayersAndReusesRepeatedOnes() {
    Renderer renderer = renderer("context: ['{{a}}', '{{b}}']\ntask: go", "a string, b string");
    assertThat(texts(renderer, " \n", "doc")).containsExactly("doc", "go");
    assertThat(prompt(renderer, "", "doc").segments().get(0))
        .isSameAs(prompt(renderer, "", "doc").segments().get(0));
    assertThat(texts(renderer, "", "Doc")).containsExactly("Doc", "go");
  }

  @Test
  void keepsTheBestDistinctChunks() {
    List<?> chunks =
        List.of(
            row("b", 1, 5.0, "best"),
            row("a", 10, 1.0, "twice \r\n"),
            row("a", 9, 3.0, "nine"),
            row("a", 1, null, "unscored"),
            row("a", 2, 9.0, " "),
            row("c", 1, 4.0, "twice"));
    String prompt =
        "task: go\nchunks: {column: c, top: 3, order: %s, template: '{{source_id}}{{chunk_id}} {{text}}'}";
    assertThat(texts(renderer(prompt.formatted("canonical"), CHUNKS), chunks))
        .containsExactly("a9 nine", "a10 twice", "b1 best", "go");
    assertThat(texts(renderer(prompt.formatted("retrieved"), CHUNKS), chunks))
        .containsExactly("b1 best", "a10 twice", "a9 nine", "go");
    assertThat(prompt(renderer(prompt.formatted("shared"), CHUNKS), chunks).movable())
        .containsExactly(new Span(0, 3));
  }

  @Test
  void failsRowsWithBadLists() {
    Renderer chunks = renderer("task: go\nchunks: {column: c}", CHUNKS);
    assertThat(texts(chunks, (Object) null)).containsExactly("go");
    assertThat(error(chunks, List.of(row("a", 1, 1.0, null)))).isEqualTo("Column 'c.text' is null");
    assertThat(error(chunks, Collections.nCopies(10_001, row("a", 1, 1.0, "x")))).contains("10000");
    Renderer history =
        renderer(
            "task: go\nhistory: {column: h}", "h array<struct<role: string, content: string>>");
    assertThat(error(history, List.of(row("system", "x")))).contains("'h'", "role");
    Renderer tools = renderer("task: go\ntools: {static: [{name: a}], column: t}", "t string");
    assertThat(error(tools, "[{")).contains("'t'", "JSON");
    assertThat(error(tools, "[{\"name\":\"a\",\"description\":\"other\"}]"))
        .contains("second tool");
    assertThat(texts(tools, "[{\"name\":\"a\"}]")).hasSize(2);
  }

  @Test
  void readsToolsFromStructsAsFromText() {
    String prompt = "task: go\ntools: {column: t}";
    Renderer structs =
        renderer(prompt, "t array<struct<name: string, description: string, parameters: string>>");
    String text =
        "[{\"type\":\"function\",\"function\":{\"name\":\"a\",\"parameters\":{\"type\":\"object\"}}}]";
    assertThat(prompt(structs, List.of(row("a", null, "{\"type\": \"object\"}"))))
        .isEqualTo(prompt(renderer(prompt, "t string"), text));
  }

  @Test
  void refusesColumnsOfTheWrongShape() {
    assertThatThrownBy(() -> renderer("task: go\nchunks: {column: c}", "c string"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("prompt.chunks", "'c'");
    assertThatThrownBy(
            () ->
                renderer("task: go\nchunks: {column: c, top: 2}", "c array<struct<text: string>>"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("'score'");
  }

  @Test
  void holdsEachRegionToItsBudget() {
    Renderer renderer =
        renderer("context: [abcd, '{{d}}']\ntask: a long task\nbudgets: {context: 2}", "d string");
    assertThat(texts(renderer, "efgh")).contains("efgh");
    assertThat(error(renderer, "efghi"))
        .isEqualTo("prompt.context takes about 3 tokens, but prompt.budgets.context is 2");
    assertThatThrownBy(() -> renderer("system: abcde\ntask: go\nbudgets: {system: 1}", "d string"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("prompt.budgets.system");
  }
}
