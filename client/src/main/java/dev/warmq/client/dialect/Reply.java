package dev.warmq.client.dialect;

import dev.warmq.client.call.Cause;
import dev.warmq.client.provider.Usage;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A provider's reply, in one form for every dialect.
 *
 * @param cause why there is no answer, or null when {@code text} is one
 * @param text the model's output, or its tool calls as JSON
 * @param detail the provider's own words on a failure; they may echo the API key
 * @param retryAfter how long the provider asks us to wait
 */
public record Reply(
    @Nullable Cause cause,
    @Nullable String text,
    boolean toolCall,
    String detail,
    @Nullable Usage usage,
    @Nullable String requestId,
    @Nullable Duration retryAfter,
    Quota quota) {

  /** The limits a minute that the reply's headers state; zero where they do not. */
  public record Quota(long requests, long inputTokens, long outputTokens) implements Serializable {
    public static final Quota UNSTATED = new Quota(0, 0, 0);
  }

  public Reply withUsage(Usage billed) {
    return new Reply(cause, text, toolCall, detail, billed, requestId, retryAfter, quota);
  }

  public static Reply failed(Cause cause, String detail) {
    return new Reply(cause, null, false, detail, null, null, null, Quota.UNSTATED);
  }
}
