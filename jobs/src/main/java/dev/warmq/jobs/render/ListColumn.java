package dev.warmq.jobs.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.config.ConfigException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A column that holds a list of structs. A null list is an empty one.
 *
 * @param key the job's setting that names the column
 * @param json reads the column, where it holds JSON
 */
record ListColumn(String key, String name, int index, StructType element, @Nullable Values json) {

  /**
   * Null for a column that was written without a type because all its lists are empty.
   *
   * @param fields those that an element may have
   */
  static @Nullable ListColumn find(
      StructType schema, String key, String name, List<String> fields) {
    int index = JsonValue.indexIn(schema, name);
    DataType type = schema.fields()[index].dataType();
    DataType element = type instanceof ArrayType list ? list.elementType() : type;
    if (element instanceof NullType) {
      return null;
    } else if (type instanceof ArrayType && element instanceof StructType struct) {
      return new ListColumn(key, name, index, struct, null);
    } else if (type.equals(JsonValue.TYPE)) {
      StructType struct = new StructType();
      for (String field : fields) {
        struct = struct.add(field, JsonValue.TYPE);
      }
      return new ListColumn(key, name, index, struct, new Values(name, type, false, Memo.small()));
    }

    throw new ConfigException(
        "%s needs a list of {%s}, but column '%s' holds %s."
            .formatted(key, String.join(", ", fields), name, type.simpleString()));
  }

  /** The index of a field in any letter case, or -1. */
  int indexOf(String field) {
    String[] names = element.fieldNames();
    int found = -1;
    for (int i = 0; i < names.length; i++) {
      if (names[i].equals(field) || found < 0 && names[i].equalsIgnoreCase(field)) {
        found = i;
      }
    }
    return found;
  }

  Slot slot(String field, boolean normalize) {
    int at = indexOf(field);
    if (at < 0) {
      throw new ConfigException(
          "%s needs the field '%s' in column '%s', which has: %s."
              .formatted(key, field, name, String.join(", ", element.fieldNames())));
    }
    return Slot.of(element, at, name + "." + field, normalize, Memo.large());
  }

  /** The struct that is passed on may be a reused object. */
  void forEach(InternalRow row, Consumer<InternalRow> action) {
    if (row.isNullAt(index)) {
      return;
    }
    ArrayData list = json == null ? row.getArray(index) : structs(json.json(row, index));
    PromptLimits.checkCount("Column '" + name + "'", list.numElements());
    for (int i = 0; i < list.numElements(); i++) {
      if (list.isNullAt(i)) {
        throw new BadRow("Column '%s' has a null in its list".formatted(name));
      }
      action.accept(list.getStruct(i, element.fields().length));
    }
  }

  private ArrayData structs(JsonNode list) {
    if (!list.isArray() || !list.valueStream().allMatch(JsonNode::isObject)) {
      throw new BadRow("Column '%s' is not a list of objects, which %s needs".formatted(name, key));
    }
    String[] fields = element.fieldNames();
    Object[] structs = new Object[list.size()];
    for (int i = 0; i < structs.length; i++) {
      @Nullable Object[] values = new Object[fields.length];
      for (int field = 0; field < fields.length; field++) {
        values[field] = JsonValue.internalRow(JsonValue.field(list.get(i), fields[field]));
      }
      structs[i] = new GenericInternalRow(values);
    }
    return new GenericArrayData(structs);
  }
}
