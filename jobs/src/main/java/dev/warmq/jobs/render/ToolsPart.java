package dev.warmq.jobs.render;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.job.Tool;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;

/** A row's own tools, by name. The list, each tool or its schema may be JSON text. */
final class ToolsPart implements Part {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private final String column;
  private final int index;
  private final Values values;
  private final List<Tool> fixed;
  private final Memo<List<Segment>> recent = Memo.small();

  ToolsPart(StructType schema, String column, List<Tool> fixed) {
    this.column = column;
    this.index = JsonValue.indexIn(schema, column);
    DataType type = schema.fields()[index].dataType();
    if (!(Values.isText(type)
        || type instanceof ArrayType
        || type instanceof NullType
        || type.equals(JsonValue.TYPE))) {
      throw new ConfigException(
          "prompt.tools needs a list of tools or its JSON text, but column '%s' holds %s."
              .formatted(column, type.simpleString()));
    }
    this.values = new Values(column, type, false, Memo.small());
    this.fixed = fixed;
  }

  @Override
  public void add(InternalRow row, List<Segment> to) {
    byte[] text = values.text(row, index);
    if (text != null && !Segments.isBlank(text)) {
      to.addAll(recent.get(text, fresh -> segments(values.json(row, index))));
    }
  }

  private List<Segment> segments(JsonNode value) {
    ColumnJson.dropNulls(value);
    JsonNode list = parsed(value);
    if (!list.isArray() && !list.isNull()) {
      throw new BadRow("Column '%s' is not a list of tools".formatted(column));
    }
    PromptLimits.checkCount("Column '" + column + "'", list.size());
    Map<String, Tool> byName = new TreeMap<>();
    fixed.forEach(tool -> byName.put(tool.name(), tool));
    for (JsonNode item : list) {
      Tool tool = tool(parsed(item));
      Tool earlier = byName.put(tool.name(), tool);
      if (earlier != null && !earlier.equals(tool)) {
        throw new BadRow("Column '%s' has a second tool named %s".formatted(column, tool.name()));
      }
    }
    fixed.forEach(tool -> byName.remove(tool.name()));
    return byName.values().stream()
        .map(tool -> Segment.of(Region.TOOLS, Role.TOOL, tool.json()))
        .toList();
  }

  private Tool tool(JsonNode given) {
    if (given instanceof ObjectNode object) {
      Tool.SCHEMA_KEYS.stream()
          .filter(object::has)
          .forEach(key -> object.set(key, parsed(object.get(key))));
    }
    try {
      return Tool.of(given);
    } catch (IllegalArgumentException e) {
      throw new BadRow("A tool in column '%s' %s".formatted(column, e.getMessage()));
    }
  }

  private JsonNode parsed(JsonNode value) {
    if (!value.isTextual()) {
      return value;
    }
    try {
      return JSON.readTree(value.textValue());
    } catch (JsonProcessingException e) {
      throw new BadRow("Column '%s' is not valid JSON".formatted(column));
    }
  }
}
