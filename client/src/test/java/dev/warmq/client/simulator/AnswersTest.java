package dev.warmq.client.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.warmq.client.request.Role;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnswersTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':['string','null'],'minLength':90}",
        "{'type':'string','maxLength':3}",
        "{'type':'string','pattern':'^[A-Z]{2}-\\\\d{4}$'}",
        "{'type':'integer','exclusiveMinimum':-3,'maximum':-1}",
        "{'type':'integer','minimum':1900,'multipleOf':7}",
        "{'type':'number','minimum':0,'exclusiveMaximum':1}",
        "{'anyOf':[{'enum':['a',2]},{'const':true},{'type':'null'}]}",
        "{'type':'array','items':{'type':'string'},'minItems':3,'uniqueItems':true}",
        "{'type':'array','items':{'type':'boolean'},'maxItems':1}",
        "{'type':'array','items':{'$ref':'#'}}",
        "{'anyOf':[{'$ref':'#'},{'type':'null'}]}",
        "{'allOf':[{'$ref':'#/$defs/named'},{'properties':{'n':{'type':'integer'}},'required':['n']}]}"
      })
  void answersFitTheSchemaAndRepeat(String property) throws IOException {
    JsonNode schema =
        Wire.JSON.readTree(
            """
            {'type':'object','properties':{'v':%s},'required':['v'],'additionalProperties':false,
             '$defs':{'named':{'type':'object','properties':{'name':{'type':'string'}},'required':['name']}}}
            """
                .formatted(property)
                .replace('\'', '"'));
    Schema validator =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12).getSchema(schema);
    for (int i = 0; i < 50; i++) {
      String answer = Answers.to(prompt(schema, "question " + i));

      assertThat(validator.validate(Wire.JSON.readTree(answer))).as(answer).isEmpty();
      assertThat(Answers.to(prompt(schema, "question " + i))).isEqualTo(answer);
    }
  }

  private static Prompt prompt(JsonNode schema, String question) {
    Prompt prompt = new Prompt(Wire.JSON.createObjectNode());
    prompt.addSchema(schema);
    prompt.addText(Role.USER, TextNode.valueOf(question));
    return prompt;
  }
}
