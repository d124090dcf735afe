package dev.warmq.jobs.input;

import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * How a Parquet type that Spark lacks becomes text. Only Spark's slow reader hands over its values.
 *
 * @param raw the type under which it does
 * @param sql a format for the expression that spells a raw value, in a session in UTC
 */
record Spelling(DataType raw, String sql) {
  private static final Spelling UUID =
      new Spelling(
          DataTypes.BinaryType,
          "regexp_replace(lower(hex(%s)), '^(.{8})(.{4})(.{4})(.{4})', '$1-$2-$3-$4-')");

  /** Null unless the column is itself a UUID or a time of day. */
  static @Nullable Spelling of(Type column) {
    LogicalTypeAnnotation logical = column.getLogicalTypeAnnotation();
    if (column.isRepetition(Type.Repetition.REPEATED)) {
      return null;
    } else if (logical instanceof TimeLogicalTypeAnnotation time) {
      return switch (time.getUnit()) {
        case MILLIS -> time(DataTypes.IntegerType, "%1$s * 1000L");
        case MICROS -> time(DataTypes.LongType, "%1$s");
        case NANOS -> time(DataTypes.LongType, "%1$s DIV 1000");
      };
    }
    return logical instanceof UUIDLogicalTypeAnnotation ? UUID : null;
  }

  /** DuckDB and PostgreSQL allow the end of the day, which a timestamp takes for its start. */
  private static Spelling time(DataType raw, String micros) {
    return new Spelling(
        raw,
        "if(%1$s = 86400000000, '24:00:00', substr(string(timestamp_micros(%1$s)), 12))"
            .formatted(micros));
  }
}
