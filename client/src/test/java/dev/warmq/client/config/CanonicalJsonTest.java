package dev.warmq.client.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CanonicalJsonTest {
  private static JsonNode tree(String yaml) {
    return Settings.parse(yaml, "test", Path.of("")).json();
  }

  @Test
  void isCompactWithSortedKeysAndOneSpellingOfEachNumber() {
    assertThat(
            CanonicalJson.of(
                tree("{b: [1.50, 1.0e+2, 2.0], a: \"é\\n\", properties: {z: 1, y: null}}")))
        .isEqualTo("{\"a\":\"é\\n\",\"b\":[1.5,100,2],\"properties\":{\"y\":null,\"z\":1}}");
  }

  @Test
  void aSchemaKeepsTheOrderOfItsPropertiesAlone() {
    String schema =
        "{type: object, properties: {z: {}, properties: {type: array, items: {properties: {b: {}, a: {}}}}},"
            + " default: {properties: {b: 1, a: 2}}}";
    assertThat(CanonicalJson.ofSchema(tree(schema)).replace("\"", ""))
        .isEqualTo(
            "{default:{properties:{a:2,b:1}},"
                + "properties:{z:{},properties:{items:{properties:{b:{},a:{}}},type:array}},type:object}");
  }

  @Test
  void theOrderOfInsertionNeverShows() {
    String expected = CanonicalJson.of(shuffled(new Random(0), 3));
    for (int seed = 1; seed < 50; seed++) {
      assertThat(CanonicalJson.of(shuffled(new Random(seed), 3))).isEqualTo(expected);
    }
  }

  private static JsonNode shuffled(Random random, int depth) {
    List<String> keys = new ArrayList<>(List.of("a", "B", "é", "properties"));
    Collections.shuffle(keys, random);
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    for (String key : keys) {
      object.set(key, depth == 0 ? object.textNode(key) : shuffled(random, depth - 1));
    }
    return object;
  }
}
