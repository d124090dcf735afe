package dev.warmq.client.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Parses YAML, or JSON if the source is named so. Errors never quote a line: it may hold a key. */
final class NodeReader {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_VALUES = 1_000_000;
  private static final int CHARACTERS_PER_VALUE = 32;
  private static final JsonFactory YAML = new AnchoredYaml();

  /** JSON's numbers. YAML 1.1 would also read 007 as 7, and 12:30 as 750. */
  private static final Pattern NUMBER =
      Pattern.compile("-?((0|[1-9]\\d{0,99})(\\.\\d{1,100})?|\\.\\d{1,100})([eE][-+]?\\d{1,3})?");

  private final Source source;
  private final JsonParser parser;
  private final Map<Object, Node> anchors = new HashMap<>();
  private int values;

  private NodeReader(Source source, JsonParser parser) {
    this.source = source;
    this.parser = parser;
  }

  static Node read(String text, Source source) {
    // YAML would take most JSON too, but not the tabs that may indent it.
    boolean json = source.name().toLowerCase(Locale.ROOT).endsWith(".json");
    try (JsonParser parser = (json ? new JsonFactory() : YAML).createParser(text)) {
      return new NodeReader(source, parser).document();
    } catch (IOException e) {
      throw new ConfigException(source.name() + " cannot be read", e);
    }
  }

  private Node document() {
    try {
      if (parser.nextToken() == null) {
        throw new ConfigException(source.name() + " is empty");
      }
      Node root = value(line(), 0);
      if (parser.nextToken() != null && !parser.getText().isEmpty()) {
        throw error("a second document starts here; a file holds one");
      }
      return root;
    } catch (IOException | YAMLException e) {
      throw syntaxError(e);
    }
  }

  private Node value(int line, int depth) throws IOException {
    Object anchor = parser.getObjectId();
    if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
      Node known = anchors.get(anchor);
      if (known == null) {
        throw error("an alias names no earlier anchor. Quote text that starts with '*'.");
      }
      countAgain(known, depth);
      return known;
    }
    count(1, depth);
    Node node = literal(line, depth);
    if (anchor != null) {
      anchors.put(anchor, node);
    }
    return node;
  }

  private Node literal(int line, int depth) throws IOException {
    Object tag = parser.getTypeId();
    if (tag != null && !tag.equals("tag:yaml.org,2002:str")) {
      throw error("YAML tags are not supported. Quote text that starts with '!'.");
    }
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      return mapping(line, depth);
    }
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      List<Node> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(line(), depth + 1));
      }
      return new Node.Sequence(line, items);
    }
    String text = parser.getText();
    return new Node.Scalar(line, text, scalar(parser.currentToken(), text));
  }

  private Node mapping(int line, int depth) throws IOException {
    Map<String, Node> fields = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      Node earlier = fields.get(key);
      if (earlier != null) {
        throw error(
            "%s is set twice, also on line %d".formatted(Settings.shown(key), earlier.line()));
      }
      if (parser.getObjectId() != null) {
        throw error("an anchor goes after a key's colon, not before the key");
      }
      int keyLine = line();
      parser.nextToken();
      fields.put(key, value(keyLine, depth + 1));
    }
    return new Node.Mapping(line, fields.containsKey("<<") ? merged(fields) : fields);
  }

  /** Expands YAML's merge key in place. A mapping's own keys win, and then the earlier source. */
  private Map<String, Node> merged(Map<String, Node> fields) {
    Map<String, Node> merged = new LinkedHashMap<>();
    fields.forEach(
        (key, value) -> {
          if (!key.equals("<<")) {
            merged.put(key, value);
            return;
          }
          for (Node from : value instanceof Node.Sequence list ? list.items() : List.of(value)) {
            if (!(from instanceof Node.Mapping mapping)) {
              throw new ConfigException(source.at(value.line()) + "<< can only merge mappings");
            }
            mapping.fields().forEach(merged::putIfAbsent);
          }
        });
    return merged;
  }

  /** Holds an alias to the limits as if it were written out. */
  private void countAgain(Node node, int depth) {
    count(
        node instanceof Node.Scalar scalar ? 1 + scalar.text().length() / CHARACTERS_PER_VALUE : 1,
        depth);
    if (node instanceof Node.Sequence sequence) {
      sequence.items().forEach(item -> countAgain(item, depth + 1));
    } else if (node instanceof Node.Mapping mapping) {
      mapping.fields().values().forEach(field -> countAgain(field, depth + 1));
    }
  }

  private void count(int more, int depth) {
    if (depth > MAX_DEPTH) {
      throw error("nested deeper than the limit of " + MAX_DEPTH + " levels");
    }
    values += more;
    if (values > MAX_VALUES) {
      throw error("more than the limit of " + MAX_VALUES + " values, with aliases expanded");
    }
  }

  private static JsonNode scalar(JsonToken token, String text) {
    if (token == JsonToken.VALUE_NULL) {
      return NullNode.getInstance();
    }
    if (token.isBoolean()) {
      return BooleanNode.valueOf(token == JsonToken.VALUE_TRUE);
    }
    if (!token.isNumeric() || !NUMBER.matcher(text).matches()) {
      return TextNode.valueOf(text);
    }
    BigDecimal number = new BigDecimal(text);
    if (token == JsonToken.VALUE_NUMBER_FLOAT) {
      return DecimalNode.valueOf(number);
    }
    return number.toBigInteger().bitLength() < Integer.SIZE
        ? JsonNodeFactory.instance.numberNode(number.intValue())
        : JsonNodeFactory.instance.numberNode(number.toBigInteger());
  }

  private ConfigException syntaxError(Exception failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    if (cause instanceof MarkedYAMLException yaml && yaml.getProblemMark() != null) {
      String problem = yaml.getProblem();
      return new ConfigException(
          source.at(yaml.getProblemMark().getLine() + 1)
              + "not valid YAML: "
              + (problem.contains("(TAB)") ? "indent with spaces, not tabs" : problem)
              + (yaml.getContextMark() == null
                  ? ""
                  : " (%s from line %d)"
                      .formatted(yaml.getContext(), yaml.getContextMark().getLine() + 1)));
    }
    if (!(parser instanceof YAMLParser)) {
      return new ConfigException(
          source.at(parser.currentLocation().getLineNr()) + "not valid JSON");
    }
    String message = String.valueOf(cause.getMessage());
    if (message.startsWith("Expected a field name")) {
      return error("not valid YAML: quote text that starts with '{', as in \"{{column}}\"");
    }
    return error("not valid YAML: " + message.lines().findFirst().orElse(""));
  }

  private int line() {
    return Math.max(1, parser.currentTokenLocation().getLineNr());
  }

  private ConfigException error(String problem) {
    return new ConfigException(source.at(line()) + problem);
  }
}
