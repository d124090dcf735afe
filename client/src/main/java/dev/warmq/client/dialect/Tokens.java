package dev.warmq.client.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a usage object. One that makes no sense is an illegal argument. */
final class Tokens {
  /** Far above any call, and low enough that sums cannot overflow. */
  private static final long MAX_COUNT = 1L << 40;

  private Tokens() {}

  static long required(JsonNode count) {
    if (!count.canConvertToLong()
        || !count.canConvertToExactIntegral()
        || count.longValue() < 0
        || count.longValue() > MAX_COUNT) {
      throw new IllegalArgumentException("Not a count of tokens");
    }
    return count.longValue();
  }

  /** The first of these counts that is there, or zero. */
  static long optional(JsonNode... counts) {
    for (JsonNode count : counts) {
      if (!count.isMissingNode() && !count.isNull()) {
        return required(count);
      }
    }
    return 0;
  }

  /**
   * Some servers count reasoning beside the output, or only in their total. Others add cached
   * tokens there, which are no output.
   */
  static Usage upTo(JsonNode total, Usage usage, long statedReasoning) {
    long more = total.asLong() - usage.input() - usage.output();
    boolean ofCache = more != statedReasoning && more == usage.cached() + usage.written();
    if (more <= 0 || more > MAX_COUNT || ofCache) {
      return usage;
    }
    long output = usage.output() + more;
    return new Usage(
        usage.input(),
        usage.cached(),
        usage.written(),
        usage.writtenLong(),
        output,
        Math.min(output, Math.max(statedReasoning, more)),
        usage.cacheReported(),
        usage.tier(),
        usage.statedCost());
  }

  static boolean anyStated(JsonNode... counts) {
    for (JsonNode count : counts) {
      if (count.isNumber()) {
        return true;
      }
    }
    return false;
  }

  static @Nullable Tier tier(JsonNode name) {
    String tier = Json.text(name).toLowerCase(Locale.ROOT);
    if (tier.isEmpty() || tier.endsWith("unspecified")) {
      return null;
    }
    return tier.endsWith("flex") ? Tier.FLEX : tier.equals("batch") ? Tier.BATCH : Tier.STANDARD;
  }
}
