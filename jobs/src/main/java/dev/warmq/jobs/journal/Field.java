package dev.warmq.jobs.journal;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The stored fields of an attempt, which logs and segments share. Their names are the journal's
 * format: a later release may add one, but not rename one.
 */
enum Field {
  RUN_ID(Kind.ORIGIN_TEXT),
  PROVIDER(Kind.ORIGIN_TEXT),
  MODEL(Kind.ORIGIN_TEXT),
  PROMPT_VERSION(Kind.ORIGIN_TEXT),
  MAX_OUTPUT_TOKENS(Kind.ORIGIN_NUMBER),
  ID(Kind.TEXT),
  REQUEST(Kind.TEXT),
  PREFIX(Kind.TEXT),
  STARTED_US(Kind.NUMBER),
  PROMPT_BYTES(Kind.NUMBER),
  WORST_USD(Kind.TEXT),
  LATENCY_MS(Kind.NUMBER),
  STATUS(Kind.NUMBER),
  PROVIDER_ID(Kind.TEXT),
  INPUT(Kind.NUMBER),
  CACHED(Kind.NUMBER),
  WRITTEN(Kind.NUMBER),
  WRITTEN_LONG(Kind.NUMBER),
  OUTPUT(Kind.NUMBER),
  REASONING(Kind.NUMBER),
  CACHE_UNREPORTED(Kind.NUMBER),
  TIER(Kind.TEXT),
  STATED_USD(Kind.TEXT),
  USD(Kind.TEXT),
  UNCACHED_USD(Kind.TEXT),
  MISS(Kind.TEXT),
  CAUSE(Kind.TEXT),
  DETAIL(Kind.TEXT),
  STANDING(Kind.TEXT),
  TOOL_CALL(Kind.NUMBER),
  TEXT(Kind.TEXT);

  static final List<Field> ALL = List.of(values());

  private static final Map<String, Field> BY_KEY =
      Arrays.stream(values()).collect(Collectors.toMap(Field::key, field -> field));

  private enum Kind {
    ORIGIN_TEXT,
    ORIGIN_NUMBER,
    TEXT,
    NUMBER
  }

  private final Kind kind;
  private final String key = name().toLowerCase(Locale.ROOT);

  Field(Kind kind) {
    this.kind = kind;
  }

  static @Nullable Field withKey(String key) {
    return BY_KEY.get(key);
  }

  String key() {
    return key;
  }

  /** Whether a value is a {@code Long}. All others are strings. */
  boolean isNumber() {
    return kind == Kind.NUMBER || kind == Kind.ORIGIN_NUMBER;
  }

  /** Whether a log states it once, in a header. */
  boolean isOrigin() {
    return kind == Kind.ORIGIN_TEXT || kind == Kind.ORIGIN_NUMBER;
  }
}
