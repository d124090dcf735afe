package dev.warmq.client.dialect;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/**
 * Reads replies and writes bodies. A body is a small tree whose large leaves are segments, which
 * are copied to the output as the bytes that they already hold.
 */
final class Json {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  private Json() {}

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** A leaf that is written as a string, or as JSON for a tool or schema. */
  static JsonNode leaf(Segment segment) {
    return new POJONode(segment);
  }

  /** The tree, or a missing node for anything but JSON. */
  static JsonNode read(byte[] json) {
    try {
      return MAPPER.readTree(json);
    } catch (IOException | NumberFormatException e) {
      return MissingNode.getInstance();
    }
  }

  /** The text of a string or number, and "" for anything else. */
  static String text(JsonNode node) {
    return node.asText("");
  }

  /** Merges as RFC 7386 does: objects key by key, and a null removes its key. */
  static void merge(ObjectNode body, JsonNode patch) {
    for (Map.Entry<String, JsonNode> field : patch.properties()) {
      JsonNode value = field.getValue();
      if (value.isNull()) {
        body.remove(field.getKey());
      } else if (value.isObject() && body.get(field.getKey()) instanceof ObjectNode inner) {
        merge(inner, value);
      } else {
        body.set(field.getKey(), value);
      }
    }
  }

  static byte[] write(JsonNode body, int expectedBytes) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(expectedBytes);
    try (JsonGenerator out = MAPPER.createGenerator(bytes)) {
      write(body, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void write(JsonNode node, JsonGenerator out) throws IOException {
    if (node.isObject()) {
      out.writeStartObject();
      for (Map.Entry<String, JsonNode> field : node.properties()) {
        out.writeFieldName(field.getKey());
        write(field.getValue(), out);
      }
      out.writeEndObject();
    } else if (node.isArray()) {
      out.writeStartArray();
      for (JsonNode item : node) {
        write(item, out);
      }
      out.writeEndArray();
    } else if (node instanceof POJONode leaf && leaf.getPojo() instanceof Segment segment) {
      if (segment.role() == Role.TOOL || segment.role() == Role.SCHEMA) {
        out.writeRawValue(segment.text());
      } else {
        byte[] escaped = segment.escaped();
        out.writeRawUTF8String(escaped, 0, escaped.length);
      }
    } else if (node.isTextual()) {
      out.writeString(node.textValue());
    } else if (node.isNumber()) {
      out.writeNumber(node.asText());
    } else if (node.isBoolean()) {
      out.writeBoolean(node.booleanValue());
    } else {
      out.writeNull();
    }
  }
}
