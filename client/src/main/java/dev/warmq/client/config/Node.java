package dev.warmq.client.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** A parsed value that remembers its line and, unlike a {@link JsonNode}, how it was typed. */
sealed interface Node {
  int line();

  JsonNode json();

  record Scalar(int line, String text, JsonNode json) implements Node {}

  record Sequence(int line, List<Node> items) implements Node {
    @Override
    public ArrayNode json() {
      ArrayNode array = JsonNodeFactory.instance.arrayNode();
      items.forEach(item -> array.add(item.json()));
      return array;
    }
  }

  record Mapping(int line, Map<String, Node> fields) implements Node {
    @Override
    public ObjectNode json() {
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      fields.forEach((key, value) -> object.set(key, value.json()));
      return object;
    }
  }
}
