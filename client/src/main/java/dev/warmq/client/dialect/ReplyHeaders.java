package dev.warmq.client.dialect;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/** Reads every vendor's headers, since a gateway passes on those of whichever is behind it. */
final class ReplyHeaders {
  private static final Pattern AMOUNT = Pattern.compile("\\d{1,15}(\\.\\d+)?");
  private static final Duration MAX_WAIT = Duration.ofDays(1);
  private static final List<String> REQUEST_IDS =
      List.of("request-id", "x-request-id", "x-amzn-requestid", "apim-request-id");

  private ReplyHeaders() {}

  static @Nullable String requestId(Headers headers) {
    for (String name : REQUEST_IDS) {
      String id = headers.get(name);
      if (id != null) {
        return id;
      }
    }
    return null;
  }

  static @Nullable Duration retryAfter(Headers headers) {
    Duration wait = duration(headers.get("retry-after-ms"), 1);
    if (wait == null) {
      wait = duration(headers.get("retry-after"), 1000);
    }
    Instant until = wait == null ? headers.getInstant("retry-after") : null;
    if (until == null) {
      return wait;
    }
    // The server's own clock, where it gives it, keeps skew out of the difference.
    Instant now = Objects.requireNonNullElseGet(headers.getInstant("date"), Instant::now);
    return bounded(Duration.between(now, until));
  }

  /** The wait that a decimal amount of units stands for, if it is one. */
  static @Nullable Duration duration(@Nullable String amount, long unitMillis) {
    if (amount == null || !AMOUNT.matcher(amount).matches()) {
      return null;
    }
    return bounded(Duration.ofMillis(Math.round(Double.parseDouble(amount) * unitMillis)));
  }

  static Reply.Quota quota(Headers headers) {
    return new Reply.Quota(
        least(headers, "anthropic-ratelimit-requests-limit", "x-ratelimit-limit-requests"),
        least(
            headers,
            "anthropic-ratelimit-input-tokens-limit",
            "x-ratelimit-limit-tokens",
            "x-ratelimit-limit-project-tokens"),
        least(headers, "anthropic-ratelimit-output-tokens-limit"));
  }

  private static long least(Headers headers, String... names) {
    long least = 0;
    for (String name : names) {
      String value = headers.get(name);
      long limit =
          value != null && AMOUNT.matcher(value).matches() ? (long) Double.parseDouble(value) : 0;
      if (limit > 0 && (least == 0 || limit < least)) {
        least = limit;
      }
    }
    return least;
  }

  private static Duration bounded(Duration wait) {
    return wait.isNegative() ? Duration.ZERO : wait.compareTo(MAX_WAIT) > 0 ? MAX_WAIT : wait;
  }
}
