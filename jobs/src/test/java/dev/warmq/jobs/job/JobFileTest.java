package dev.warmq.jobs.job;

import static dev.warmq.jobs.job.TestJobs.withPrompt;
import static dev.warmq.jobs.job.TestJobs.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.config.Settings;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.ProviderFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileTest {
  private static final Path PUBLISHED_SCHEMA = Path.of("../conf/job.schema.json");

  @TempDir Path folder;

  @Test
  void fillsInDefaults() {
    Job job = withPrompt("task: '{{q}}'");
    assertThat(job.prompt().version()).isEqualTo(1);
    assertThat(job.prompt().maxOutputTokens()).isEqualTo(4096);
    assertThat(job.maxFailedShare()).isZero();
    assertThat(job.budgetUsd()).isNull();
    assertThat(job.input().source()).isNull();
    assertThat(job.alerts()).isEqualTo(AlertRules.DEFAULT);
  }

  @Test
  void startsRelativePathsAtTheJobFile() throws IOException {
    Path home = Files.createDirectory(folder.resolve("my jobs 100%"));
    Files.createDirectory(home.resolve("out"));
    Files.writeString(home.resolve("system.txt"), "\uFEFFone\r\ntwo");
    Path file = home.resolve("job.yaml");
    Files.writeString(
        file, yaml("id: id, path: 'in/*.parquet'", "system: {file: system.txt}\ntask: go"));

    Job job = JobFile.read(file);

    assertThat(job.output()).isEqualTo("file:" + home + "/out");
    assertThat(job.input().source())
        .isInstanceOfSatisfying(
            Source.Files.class,
            files -> assertThat(files.path()).isEqualTo("file:" + home + "/in/*.parquet"));
    assertThat(job.prompt().system()).hasToString("one\ntwo");
  }

  @Test
  void takesNoNameOrExtensionInASchemaForASlip() {
    String schema =
        "{properties: {item: {const: {types: 1}}}, patternProperties: {'^n': {}}, required: [n1],"
            + " additionalProperties: false, '@type': row, propertyOrdering: [item]}";
    assertThat(withPrompt("task: go\nschema: " + schema).prompt().schemaJson())
        .contains("n1", "@type");
  }

  @ParameterizedTest
  @CsvSource({"~/out", "$OUT/x", "s3a://bucket/${DAY}"})
  void refusesAPathThatCountsOnAShell(String path) {
    String job = yaml("id: id", "task: go").replace("output: out", "output: " + path);
    assertThatThrownBy(() -> JobFile.parse(job, folder))
        .hasMessageContainingAll("output", "only a shell");
    assertThatThrownBy(() -> withPrompt("task: {file: '" + path + "'}"))
        .hasMessageContainingAll("prompt.task.file", "only a shell");
  }

  @Test
  void needsAnInputInAFile() throws IOException {
    Path file = Files.writeString(folder.resolve("job.yaml"), yaml("id: id", "task: go"));
    assertThatThrownBy(() -> JobFile.read(file)).hasMessageContaining("input.path is required");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          data,                 data/out,         true
          out/results,          out,              true
          data/*,               data/out,         true
          data/*.parquet,       data/out,         false
          data,                 data2,            false
          s3a://a/data,         s3a://a/data/out, true
          s3a://a/data,         s3a://b/data/out, false
          hdfs://nn/data/x.csv, /data,            true
          """)
  void tellsWhenOutputAndInputOverlap(String input, String output, boolean overlap) {
    String text = yaml("id: id, path: '" + input + "'", "task: go");
    String job = text.replace("output: out", "output: " + output);
    if (overlap) {
      assertThatThrownBy(() -> JobFile.parse(job, folder)).hasMessageContaining("input.path");
    } else {
      assertThat(JobFile.parse(job, folder).output()).endsWith(output);
    }
  }

  @Test
  void takesASchemaOutOfAVendorsWrapper() {
    for (String wrapped :
        List.of(
            "{name: row, strict: true, schema: %s}",
            "{type: json_schema, json_schema: {name: row, schema: %s}}",
            "{format: {type: json_schema, schema: %s}}")) {
      assertThat(
              withPrompt("task: go\nschema: " + wrapped.formatted("{type: integer}"))
                  .prompt()
                  .schemaJson())
          .isEqualTo("{\"type\":\"integer\"}");
    }
  }

  @Test
  void sendsAnotherLanguagesTagOnlyWhenItsBraceIsDoubled() {
    Template template = Template.parse("{{% if a %} 5{% {{% growth}} {#fff}");

    assertThat(template.literals()).containsExactly("{% if a %} 5{% ", " {#fff}");
    assertThat(Template.parse(template.toString())).isEqualTo(template);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          sytem: x                                      | Did you mean prompt.system?
          system: 'a {{b} c'                            | '{{b} c' is not a placeholder
          system: {file: gone.txt}                      | gone.txt does not exist
          schema: {type: strng}                         | not a valid JSON Schema
          schema: {$ref: 'other.json'}                  | outside it
          schema: {$ref: '#/$defs/gone'}                | not a valid JSON Schema
          schema: {pattern: '('}                        | not a valid JSON Schema
          schema: {items: {type: [string, null]}}       | items has a bare null in its type
          schema: {type: null}                          | Write "null", in quotes
          schema: {properties: {a: {enums: [x]}}}       | keyword enums. Did you mean enum?
          schema: {requried: [a]}                       | Did you mean required?
          schema: {required: [a], additionalProperties: false} | requires "a", which is not among
          schema: {title: string, description: string}  | enforces nothing
          schema: {type: object, total: number}         | has total, which is no keyword
          schema: {properties: {a: {b: {type: string}}}} | A field belongs under properties
          system: '{% if a %}b{% endif %}'              | another template language's tag
          system: '{# a note #}'                        | another template language's tag
          max_output_tokens:                            | prompt.max_output_tokens has no value
          tools: [{name: a}, {name: a}]                 | repeats the tool name a
          tools: [{name: a b}]                          | needs a name
          tools: [{name: a, params: {}}]                | 'params'
          chunks: {column: c, order: given}             | canonical, retrieved, shared
          chunks: {column: c, template: '{{chunk_id}}'} | must insert {{text}}
          fields: {columns: [a, a]}                     | only once
          examples: [{input: a}]                        | output is required
          budgets: {sistem: 5}                          | prompt.budgets.system
          """)
  void namesWhatIsWrongInAPrompt(String line, String message) {
    assertThatThrownBy(() -> withPrompt("task: go\n" + line))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          tasks: [a, a]                     | repeats an earlier question
          tasks: [a]                        | not used by the prompt
          tasks: [a], keep: [Task]          | adds the column 'task'
          table: t, path: p                 | together with input.table
          path: p, csv: {delimiter: ab}     | one character
          path: p, csv: {encoding: klingon} | must name an encoding
          """)
  void namesWhatIsWrongInAnInput(String keys, String message) {
    assertThatThrownBy(() -> TestJobs.job(folder, "id: id, " + keys, "task: go"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message);
  }

  @Test
  void asksEachProviderAboutTheSchema() {
    Job job = withPrompt("task: go\nschema: {type: object, properties: {a: {type: string}}}");
    Provider strict =
        ProviderFile.parse(
            "{api: anthropic, base_url: 'https://api.anthropic.com', model: claude-sonnet-5-5}");
    assertThatThrownBy(() -> job.withProvider(strict))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("additionalProperties");
  }

  @Test
  void spellsExampleAnswersInTheSchemasOrder() {
    Job job =
        withPrompt(
            """
            task: go
            schema: {type: object, properties: {why: {type: string}, answer: {type: number}}}
            examples: [{input: q, output: {answer: 1.50, why: because}}]""");
    assertThat(job.prompt().examples().get(0).output())
        .isEqualTo("{\"why\":\"because\",\"answer\":1.5}");
  }

  @Test
  void parsesTemplates() {
    Template template = Template.parse("{{{{kept}} {\"a\": {{{ my.column }}}} $1\\{{b}}");
    assertThat(template.columns()).containsExactly("my.column", "b");
    assertThat(template.literals()).containsExactly("{{kept}} {\"a\": {", "}} $1\\", "");
    assertThat(Template.parse(template.toString())).isEqualTo(template);
  }

  @Test
  void thePublishedSchemaHasTheKeysThatAreRead() throws IOException {
    List<String> published = new ArrayList<>();
    keys(new ObjectMapper().readTree(PUBLISHED_SCHEMA.toFile()), "", published);
    assertThat(published).containsAll(JobFile.KEYS);
    assertThat(published)
        .filteredOn(key -> !key.matches("(alerts|metrics)\\..*"))
        .allMatch(
            key -> JobFile.KEYS.stream().anyMatch(read -> (read + ".").startsWith(key + ".")));
    for (AlertRules.Kind kind : AlertRules.Kind.values()) {
      assertThat(published).contains("alerts." + kind.key());
    }
  }

  @Test
  void theManualsJobIsValid() throws IOException {
    String manual = Files.readString(Path.of("../docs/job-file.md"));
    String example = manual.split("```yaml\n|```")[1];
    Files.writeString(folder.resolve("provider.yaml"), TestJobs.PROVIDER);
    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(Files.readString(PUBLISHED_SCHEMA));

    assertThat(JobFile.parse(example, folder).prompt().schemaJson()).contains("answer");
    assertThat(schema.validate(Settings.parse(example, "job", folder).json())).isEmpty();
    String misspelt = example.replace("context:", "contxt:");
    assertThat(schema.validate(Settings.parse(misspelt, "job", folder).json())).isNotEmpty();
  }

  private static void keys(JsonNode schema, String path, List<String> found) {
    for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
      found.add(path + property.getKey());
      keys(property.getValue(), path + property.getKey() + ".", found);
    }
  }
}
