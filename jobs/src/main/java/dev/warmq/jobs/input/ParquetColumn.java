package dev.warmq.jobs.input;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * One column of a Parquet file.
 *
 * @param read the type that Spark reads
 * @param meant the same, but with timestamps where Spark reads nanoseconds as numbers, and the null
 *     type where the writer knew no type because it had no value
 * @param spelling set where the column is read as text for want of a Spark type
 * @param fromFolder whether it comes from a {@code name=value} folder
 */
record ParquetColumn(
    String name, DataType read, DataType meant, @Nullable Spelling spelling, boolean fromFolder) {
  static ParquetColumn folder(String name) {
    return new ParquetColumn(name, DataTypes.StringType, DataTypes.StringType, null, true);
  }

  /** The column as the type that all files share. It needs a session in UTC. */
  Column as(DataType common) {
    String quoted = Columns.quote(name);
    if (spelling != null) {
      return functions.expr(spelling.sql().formatted(quoted));
    }
    Column column =
        read.equals(meant) ? functions.col(quoted) : functions.expr(convert(quoted, read, meant));
    return meant.equals(common) ? column : column.cast(common);
  }

  private static String convert(String value, DataType from, DataType to) {
    if (from.equals(to)) {
      return value;
    } else if (to instanceof NullType) {
      return "NULL";
    } else if (from instanceof ArrayType a && to instanceof ArrayType b) {
      return "transform(%s, x -> %s)"
          .formatted(value, convert("x", a.elementType(), b.elementType()));
    } else if (from instanceof MapType a && to instanceof MapType b) {
      return "transform_values(%s, (k, x) -> %s)"
          .formatted(value, convert("x", a.valueType(), b.valueType()));
    } else if (from instanceof StructType a && to instanceof StructType b) {
      String fields =
          Arrays.stream(a.fieldNames())
              .map(
                  field -> {
                    String quoted = Columns.quote(field);
                    DataType stored = a.apply(field).dataType();
                    DataType wanted = b.apply(field).dataType();
                    return convert(value + "." + quoted, stored, wanted) + " AS " + quoted;
                  })
              .collect(Collectors.joining(", "));
      return "if(%s IS NULL, NULL, struct(%s))".formatted(value, fields);
    }
    return "CAST(timestamp_micros((%1$s - pmod(%1$s, 1000)) DIV 1000) AS %2$s)"
        .formatted(value, to.sql());
  }
}
