package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Miss;
import dev.warmq.client.call.Origin;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An attempt as one optional string or number for each {@link Field}. */
final class FlatAttempt {
  private final @Nullable Object[] values = new Object[Field.ALL.size()];

  static FlatAttempt of(Attempt attempt) {
    FlatAttempt flat = new FlatAttempt();
    Origin origin = attempt.origin();
    flat.set(Field.RUN_ID, origin.runId());
    flat.set(Field.PROVIDER, origin.provider());
    flat.set(Field.MODEL, origin.model());
    flat.set(Field.PROMPT_VERSION, origin.promptVersion());
    flat.set(Field.MAX_OUTPUT_TOKENS, (long) origin.maxOutputTokens());
    flat.set(Field.ID, attempt.id());
    flat.setText(Field.REQUEST, attempt.request());
    flat.setText(Field.PREFIX, attempt.prefix());
    Instant start = attempt.startedAt();
    flat.set(Field.STARTED_US, start.getEpochSecond() * 1_000_000 + start.getNano() / 1000);
    flat.set(Field.PROMPT_BYTES, attempt.promptBytes());
    flat.setText(Field.WORST_USD, attempt.worstCase());
    if (attempt.ending() != null) {
      flat.setEnding(attempt.ending());
    }
    return flat;
  }

  private void setEnding(Attempt.Ending ending) {
    set(Field.LATENCY_MS, ending.latencyMs());
    set(Field.STATUS, ending.httpStatus() == null ? null : Long.valueOf(ending.httpStatus()));
    set(Field.PROVIDER_ID, ending.providerRequestId());
    setText(Field.USD, ending.cost());
    setText(Field.UNCACHED_USD, ending.uncachedCost());
    setText(Field.MISS, ending.miss());
    set(Field.TEXT, ending.text());
    setCount(Field.TOOL_CALL, ending.toolCall() ? 1 : 0);
    Usage usage = ending.usage();
    if (usage != null) {
      set(Field.INPUT, usage.input());
      setCount(Field.CACHED, usage.cached());
      setCount(Field.WRITTEN, usage.written());
      setCount(Field.WRITTEN_LONG, usage.writtenLong());
      setCount(Field.OUTPUT, usage.output());
      setCount(Field.REASONING, usage.reasoning());
      setCount(Field.CACHE_UNREPORTED, usage.cacheReported() ? 0 : 1);
      setText(Field.TIER, usage.tier());
      setText(Field.STATED_USD, usage.statedCost());
    }
    Failure failure = ending.failure();
    if (failure != null) {
      setText(Field.CAUSE, failure.cause());
      set(Field.DETAIL, failure.detail());
      setText(Field.STANDING, failure.standing());
    }
  }

  Attempt attempt() {
    return new Attempt(
        required(Field.ID),
        new Origin(
            required(Field.RUN_ID),
            required(Field.PROVIDER),
            required(Field.MODEL),
            required(Field.PROMPT_VERSION),
            (int) count(Field.MAX_OUTPUT_TOKENS)),
        Hash.parse(required(Field.REQUEST)),
        parsed(Field.PREFIX, Hash::parse),
        Instant.EPOCH.plus(count(Field.STARTED_US), ChronoUnit.MICROS),
        count(Field.PROMPT_BYTES),
        new BigDecimal(required(Field.WORST_USD)),
        get(Field.LATENCY_MS) == null ? null : ending());
  }

  private Attempt.Ending ending() {
    return new Attempt.Ending(
        count(Field.LATENCY_MS),
        get(Field.STATUS) == null ? null : Integer.valueOf((int) count(Field.STATUS)),
        (String) get(Field.PROVIDER_ID),
        get(Field.INPUT) == null ? null : usage(),
        parsed(Field.USD, BigDecimal::new),
        parsed(Field.UNCACHED_USD, BigDecimal::new),
        parsed(Field.MISS, Miss::valueOf),
        (String) get(Field.TEXT),
        get(Field.CAUSE) == null ? null : failure(),
        count(Field.TOOL_CALL) == 1);
  }

  private Usage usage() {
    return new Usage(
        count(Field.INPUT),
        count(Field.CACHED),
        count(Field.WRITTEN),
        count(Field.WRITTEN_LONG),
        count(Field.OUTPUT),
        count(Field.REASONING),
        count(Field.CACHE_UNREPORTED) == 0,
        parsed(Field.TIER, Tier::valueOf),
        parsed(Field.STATED_USD, BigDecimal::new));
  }

  private Failure failure() {
    return new Failure(
        Cause.valueOf(required(Field.CAUSE)),
        required(Field.DETAIL),
        Failure.Standing.valueOf(required(Field.STANDING)));
  }

  @Nullable Object get(Field field) {
    return values[field.ordinal()];
  }

  void set(Field field, @Nullable Object value) {
    values[field.ordinal()] = value;
  }

  FlatAttempt copy() {
    FlatAttempt copy = new FlatAttempt();
    System.arraycopy(values, 0, copy.values, 0, values.length);
    return copy;
  }

  private void setText(Field field, @Nullable Object value) {
    set(field, value == null ? null : value.toString());
  }

  private void setCount(Field field, long count) {
    set(field, count == 0 ? null : Long.valueOf(count));
  }

  private long count(Field field) {
    return get(field) instanceof Long count ? count : 0;
  }

  private String required(Field field) {
    return (String) Objects.requireNonNull(get(field), field.key());
  }

  private <T> @Nullable T parsed(Field field, Function<String, T> parser) {
    return get(field) instanceof String text ? parser.apply(text) : null;
  }
}
