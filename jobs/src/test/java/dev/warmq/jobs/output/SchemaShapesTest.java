package dev.warmq.jobs.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaShapesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'type':['integer','null']}                                       | bigint
          {'type':['integer','number']}                                     | double
          {'type':['integer','string']}                                     | string
          {'type':'integer','maximum':18446744073709551615}                 | string
          {'anyOf':[{'type':'null'},{'type':'boolean'}]}                    | boolean
          {'anyOf':[{'type':'boolean'},{}]}                                 | string
          {'enum':[1,2,null]}                                               | bigint
          {'type':'number','enum':[1,2]}                                    | double
          {'const':true}                                                    | boolean
          {'type':'object'}                                                 | string
          {'type':'array'}                                                  | array<string>
          {'type':'array','prefixItems':[{'type':'integer'}]}               | string
          {'properties':{'z':{'type':'integer'},'a':true}}                  | struct<z:bigint,a:string>
          {'properties':{'a':{},'A':{}}}                                    | string
          {'properties':{'a':{}},'additionalProperties':{'type':'string'}}  | string
          {'$ref':'#/$defs/a%20b','$defs':{'a b':{'type':'number'}}}        | double
          {'$ref':'other.json'}                                             | string
          {'properties':{'kids':{'items':{'$ref':'#'}}}}                    | struct<kids:array<string>>
          {'type':'integer','anyOf':[{'minimum':1},{'maximum':0}]}          | bigint
          {'allOf':[{'properties':{'a':{'const':1}}},{'required':['a']}]}   | struct<a:bigint>
          {'oneOf':[{'properties':{'a':{'const':1}}},{'properties':{'b':{}}}]} | struct<a:bigint,b:string>
          """)
  void aSchemaGivesTheTypeThatHoldsAllItAllows(String schema, String type) throws IOException {
    assertThat(typeOf(schema)).isEqualTo(type);
  }

  @Test
  void referencesThatMultiplyGiveABoundedType() throws IOException {
    StringBuilder levels = new StringBuilder("'d40':{}");
    for (int i = 0; i < 40; i++) {
      String next = "{'$ref':'#/$defs/d%d'}".formatted(i + 1);
      levels.append(",'d%d':{'properties':{'l':%s,'r':%s}}".formatted(i, next, next));
    }
    assertThat(typeOf("{'$ref':'#/$defs/d0','$defs':{" + levels + "}}"))
        .startsWith("struct<l:struct<")
        .hasSizeLessThan(200_000);
  }

  private static String typeOf(String schema) throws IOException {
    return SchemaShapes.of(new ObjectMapper().readTree(schema.replace('\'', '"')))
        .type()
        .catalogString();
  }
}
