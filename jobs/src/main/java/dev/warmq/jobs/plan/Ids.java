package dev.warmq.jobs.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.config.ConfigException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns that identify a row, which lead the carried ones, and what can be wrong with them.
 */
record Ids(StructType carried, int width) implements Serializable {

  StructType schema() {
    return new StructType(Arrays.copyOf(carried.fields(), width));
  }

  /** Rows have no number that a user could look up, so the one before serves as a signpost. */
  void requirePresent(InternalRow row, byte[] carriedBefore) {
    for (int i = 0; i < width; i++) {
      if (row.isNullAt(i)) {
        throw new ConfigException(
            "Column '%s' is null in a row of %s%s. Give every row an id, or name another column in input.id."
                .formatted(
                    carried.fields()[i].name(),
                    RowReader.source(),
                    carriedBefore.length == 0 ? "" : ", next after " + describe(carriedBefore)));
      }
    }
  }

  ConfigException repeated(byte[] example, long repeats) {
    return new ConfigException(
        ("Column '%s' is not unique: more than one row has %s (duplicates in all: %d). "
                + "Remove the duplicates, or name another column in input.id.")
            .formatted(carried.fields()[0].name(), describe(example), repeats));
  }

  private String describe(byte[] carriedBytes) {
    UnsafeRow row = RowBytes.read(carriedBytes, carried.size());
    return IntStream.range(0, width)
        .mapToObj(
            i -> {
              StructField field = carried.fields()[i];
              Object value =
                  CatalystTypeConverters.convertToScala(
                      row.get(i, field.dataType()), field.dataType());
              return "%s '%s'"
                  .formatted(
                      field.name(), value instanceof byte[] text ? new String(text, UTF_8) : value);
            })
        .collect(Collectors.joining(" and "));
  }
}
