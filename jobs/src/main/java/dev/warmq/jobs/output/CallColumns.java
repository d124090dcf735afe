package dev.warmq.jobs.output;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Attempt.Ending;
import dev.warmq.client.call.Failure;
import dev.warmq.client.provider.Usage;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.ParquetFiles;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** The columns of {@code calls/}. */
final class CallColumns {
  private static final int DECIMAL_BYTES = 16;
  private static final List<Column<?>> COLUMNS =
      List.of(
          text("run_id", attempt -> attempt.origin().runId()),
          text("request_hash", Attempt::request),
          text("prefix_hash", Attempt::prefix),
          text("prompt_version", attempt -> attempt.origin().promptVersion()),
          text("model", attempt -> attempt.origin().model()),
          time("started_at", Attempt::startedAt),
          count("latency_ms", ending(Ending::latencyMs)),
          new Column<Integer>(
              Types.optional(INT32).named("http_status"),
              ending(Ending::httpStatus),
              RecordConsumer::addInteger),
          text("provider_request_id", ending(Ending::providerRequestId)),
          word("outcome", Attempt::outcome),
          count("input_tokens", usage(Usage::input)),
          count("cached_tokens", usage(Usage::cached)),
          count("cache_write_tokens", usage(Usage::written)),
          count("output_tokens", usage(Usage::output)),
          usd("cost_usd", Attempt::cost),
          count("reasoning_tokens", usage(Usage::reasoning)),
          usd("uncached_cost_usd", ending(Ending::uncachedCost)),
          usd("charged_usd", Attempt::charged),
          text("provider", attempt -> attempt.origin().provider()),
          word("tier", usage(Usage::tier)),
          word("miss", ending(Ending::miss)),
          word("cause", failure(Failure::cause)),
          text("error", failure(Failure::detail)),
          text("attempt_id", Attempt::id));
  private static final MessageType SCHEMA =
      new MessageType("call", COLUMNS.stream().<Type>map(Column::type).toList());

  private CallColumns() {}

  static ParquetWriter<Attempt> create(OutputFolder folder, String path) throws IOException {
    return ParquetFiles.create(
        folder,
        path,
        SCHEMA,
        (attempt, out) -> {
          for (int index = 0; index < COLUMNS.size(); index++) {
            COLUMNS.get(index).write(attempt, index, out);
          }
        });
  }

  @FunctionalInterface
  private interface Getter<S, T> {
    @Nullable T from(S source);
  }

  private record Column<T>(
      Type type, Getter<Attempt, T> getter, BiConsumer<RecordConsumer, T> add) {
    void write(Attempt attempt, int index, RecordConsumer out) {
      T value = getter.from(attempt);
      if (value != null) {
        out.startField(type.getName(), index);
        add.accept(out, value);
        out.endField(type.getName(), index);
      }
    }
  }

  private static <T> Column<T> text(String name, Getter<Attempt, T> getter) {
    return string(name, getter, Object::toString);
  }

  private static <T extends Enum<T>> Column<T> word(String name, Getter<Attempt, T> getter) {
    return string(name, getter, value -> value.name().toLowerCase(Locale.ROOT));
  }

  private static <T> Column<T> string(
      String name, Getter<Attempt, T> getter, Function<T, String> spelling) {
    return new Column<>(
        Types.optional(BINARY).as(LogicalTypeAnnotation.stringType()).named(name),
        getter,
        (out, value) -> out.addBinary(ParquetFiles.text(spelling.apply(value))));
  }

  private static Column<Long> count(String name, Getter<Attempt, Long> getter) {
    return new Column<>(Types.optional(INT64).named(name), getter, RecordConsumer::addLong);
  }

  private static Column<Instant> time(String name, Getter<Attempt, Instant> getter) {
    return new Column<>(
        Types.optional(INT64)
            .as(LogicalTypeAnnotation.timestampType(true, TimeUnit.MICROS))
            .named(name),
        getter,
        (out, time) -> out.addLong(time.getEpochSecond() * 1_000_000 + time.getNano() / 1000));
  }

  private static Column<BigDecimal> usd(String name, Getter<Attempt, BigDecimal> getter) {
    return new Column<>(
        Types.optional(FIXED_LEN_BYTE_ARRAY)
            .length(DECIMAL_BYTES)
            .as(LogicalTypeAnnotation.decimalType(Usd.SCALE, Usd.PRECISION))
            .named(name),
        getter,
        (out, usd) -> out.addBinary(Binary.fromConstantByteArray(twosComplement(usd))));
  }

  private static byte[] twosComplement(BigDecimal usd) {
    byte[] digits = Usd.scaled(usd).unscaledValue().toByteArray();
    byte[] padded = new byte[DECIMAL_BYTES];
    Arrays.fill(padded, (byte) (digits[0] < 0 ? -1 : 0));
    System.arraycopy(digits, 0, padded, DECIMAL_BYTES - digits.length, digits.length);
    return padded;
  }

  private static <T> Getter<Attempt, T> ending(Getter<Ending, T> getter) {
    return through(Attempt::ending, getter);
  }

  private static <T> Getter<Attempt, T> usage(Getter<Usage, T> getter) {
    return through(Attempt::usage, getter);
  }

  private static <T> Getter<Attempt, T> failure(Getter<Failure, T> getter) {
    return through(Attempt::failure, getter);
  }

  private static <S, T> Getter<Attempt, T> through(Getter<Attempt, S> part, Getter<S, T> getter) {
    return attempt -> {
      S source = part.from(attempt);
      return source == null ? null : getter.from(source);
    };
  }
}
