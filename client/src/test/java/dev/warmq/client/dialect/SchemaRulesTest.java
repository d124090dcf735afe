package dev.warmq.client.dialect;

import static dev.warmq.client.dialect.Samples.dialect;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.config.Settings;
import dev.warmq.client.provider.Api;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaRulesTest {
  private final Dialect openAi = dialect(Api.OPENAI_CHAT, "vendor: openai");
  private final Dialect anthropic = dialect(Api.ANTHROPIC, "vendor: anthropic");

  private static JsonNode object(String properties) {
    String yaml =
        "{type: object, additionalProperties: false, required: [a], $defs: {s: {type: string}}, properties: {%s}}";
    return Settings.parse(yaml.formatted(properties), "schema", Path.of("")).json();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a: {type: string} | |",
        "a: {anyOf: [{$ref: '#/$defs/s'}, {$ref: '#/$defs/s'}]} | |",
        "a: {}, minimum: {} | must list minimum under required |",
        "a: {items: {type: object}} | properties/a/items needs additionalProperties | needs additionalProperties",
        "a: {type: integer, minimum: 0} | | properties/a cannot have minimum",
        "a: {type: array, minItems: 2} | | minItems",
        "a: {type: array, items: {$ref: '#'}} | | recursive",
        "a: {$ref: other.json} | | outside",
      })
  void appliesEachVendorsRules(String properties, String atOpenAi, String atAnthropic) {
    assertProblem(openAi, object(properties), atOpenAi);
    assertProblem(anthropic, object(properties), atAnthropic);
  }

  @Test
  void countsAnthropicsUnions() {
    assertProblem(anthropic, object(nullable(16)), null);
    assertProblem(anthropic, object(nullable(17)), "has 17 properties that are nullable");
  }

  @Test
  void refusesNothingThatIsNotSentToBeEnforced() {
    JsonNode loose = object("a: {type: object}, b: {minimum: 0}");
    for (Api api : Api.values()) {
      assertProblem(dialect(api, ""), loose, null);
    }
    assertProblem(
        dialect(Api.ANTHROPIC, "vendor: anthropic\nstructured_output: false"), loose, null);
    assertProblem(
        dialect(Api.OPENAI_RESPONSES, "vendor: openai\nparams: {text: {format: {strict: false}}}"),
        loose,
        null);
  }

  private static String nullable(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "p" + i + ": {type: [string, 'null']}")
        .collect(Collectors.joining(", "));
  }

  private static void assertProblem(Dialect dialect, JsonNode schema, String words) {
    if (words == null) {
      assertThat(dialect.schemaProblems(schema)).isEmpty();
    } else {
      assertThat(dialect.schemaProblems(schema)).singleElement().asString().contains(words);
    }
  }
}
