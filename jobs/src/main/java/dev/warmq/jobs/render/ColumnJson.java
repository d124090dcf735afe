package dev.warmq.jobs.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads one column as JSON, spelled as a prompt would have it. */
public final class ColumnJson {
  private final Values values;
  private final int index;

  /** Throws {@code ConfigException} for a type that has no spelling. */
  public ColumnJson(StructType schema, int index) {
    StructField field = schema.fields()[index];
    this.values = new Values(field.name(), field.dataType(), false, Memo.small());
    this.index = index;
  }

  /** A value that cannot be read, such as invalid UTF-8, is a JSON null. */
  public JsonNode of(InternalRow row) {
    try {
      return values.json(row, index);
    } catch (BadRow unreadable) {
      return NullNode.getInstance();
    }
  }

  /** Structs of one column all have the same fields, so a value's absent ones arrive as nulls. */
  public static void dropNulls(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.removeNulls();
    }
    value.forEach(ColumnJson::dropNulls);
  }
}
