package dev.warmq.jobs.output;

import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.provider.Usage;
import dev.warmq.jobs.output.ResultRow.Status;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The columns of {@code results/}.
 *
 * @param data null without an answer schema
 */
record ResultColumns(RowLayout layout, @Nullable Shape data) implements Serializable {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();
  private static final Usage NO_USAGE = Usage.of(0, 0, 0, 0);

  static ResultColumns of(RowLayout layout, @Nullable String schemaJson)
      throws JsonProcessingException {
    return new ResultColumns(
        layout, schemaJson == null ? null : SchemaShapes.of(JSON.readTree(schemaJson)));
  }

  StructType schema() {
    StructType own =
        new StructType()
            .add("status", StringType)
            .add("text", StringType)
            .add("data", data == null ? StringType : data.type())
            .add("error", StringType)
            .add("request_hash", StringType)
            .add("prefix_hash", StringType)
            .add("input_tokens", LongType)
            .add("cached_tokens", LongType)
            .add("cache_write_tokens", LongType)
            .add("output_tokens", LongType)
            .add("cost_usd", DataTypes.createDecimalType(Usd.PRECISION, Usd.SCALE));
    return layout.followedBy(own);
  }

  /** Adds to {@code misfits} the parts of the answer that {@code data} cannot hold. */
  InternalRow values(ResultRow row, List<String> misfits) {
    Attempt answer = row.status() == Status.OK ? row.attempt() : null;
    Object typed = answer == null ? null : typed(answer, misfits);
    Usage usage = answer == null ? null : answer.usage();
    BigDecimal cost = answer == null ? null : answer.cost();
    if (row.repeat() && usage != null) {
      usage = NO_USAGE;
      cost = BigDecimal.ZERO;
    }
    @Nullable Object[] own = {
      text(row.status().name().toLowerCase(Locale.ROOT)),
      text(row.text()),
      typed,
      text(error(row, misfits)),
      text(row.row().request()),
      text(row.prefix()),
      usage == null ? null : Long.valueOf(usage.input()),
      usage == null ? null : Long.valueOf(usage.cached()),
      usage == null ? null : Long.valueOf(usage.written()),
      usage == null ? null : Long.valueOf(usage.output()),
      cost == null ? null : Decimal.apply(Usd.scaled(cost), Usd.PRECISION, Usd.SCALE)
    };
    return new JoinedRow(layout.decode(row.row().carried()), new GenericInternalRow(own));
  }

  private @Nullable Object typed(Attempt answer, List<String> misfits) {
    Attempt.Ending ending = answer.ending();
    if (data == null || ending == null || ending.text() == null || ending.toolCall()) {
      return null;
    }
    try {
      return data.convert(JSON.readTree(ending.text()), "data", misfits);
    } catch (JsonProcessingException | NumberFormatException e) {
      misfits.add("data");
      return null;
    }
  }

  private static @Nullable String error(ResultRow row, List<String> misfits) {
    if (row.status() == Status.FAILED) {
      return row.cause() + ": " + row.detail();
    }
    return misfits.isEmpty()
        ? null
        : "misfit: the column type cannot hold the value of %s, so it is null; see text"
            .formatted(String.join(", ", new LinkedHashSet<>(misfits)));
  }

  static @Nullable UTF8String text(@Nullable Object value) {
    return value == null ? null : UTF8String.fromString(value.toString());
  }
}
