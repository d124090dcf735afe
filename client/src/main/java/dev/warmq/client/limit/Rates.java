package dev.warmq.client.limit;

import dev.warmq.client.dialect.Reply;
import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Usage;
import org.jspecify.annotations.Nullable;

/** The limits a minute, counted as the provider counts them and corrected from its usage. */
final class Rates {
  /** What one call took from the token buckets when it started. */
  record Draw(long input, long output, int maxOutput, long at) {}

  // A large request needs the provider's bucket full, which at the exact rate is a matter of luck.
  private static final double USABLE = 0.995;
  private static final double OUTPUT_MEMORY = 0.9;

  private final Limits limits;
  private final Bucket requests = new Bucket(0.25);
  private final Bucket input = new Bucket(0.9);
  private final Bucket output = new Bucket(0.9);
  private double usualOutput = -1;

  Rates(Limits limits, long now) {
    this.limits = limits;
    adopt(Reply.Quota.UNSTATED, now);
  }

  Draw draw(Permits.Ask ask, long now) {
    int cap = ask.maxOutputTokens();
    return new Draw(
        countedInput(ask.inputTokens(), ask.cachedTokens(), cap),
        usualOutput < 0 ? cap : (long) Math.ceil(usualOutput),
        cap,
        now);
  }

  long requestWait(long now) {
    return requests.waitNanos(1, now);
  }

  long tokenWait(Draw draw, long now) {
    return Math.max(input.waitNanos(draw.input(), now), output.waitNanos(draw.output(), now));
  }

  void take(Draw draw, long now) {
    requests.take(1, now);
    input.take(draw.input(), now);
    output.take(draw.output(), now);
  }

  void correct(Draw draw, Usage usage, long now) {
    long counted = countedInput(usage.input(), usage.cached(), draw.maxOutput());
    input.correct(counted - draw.input(), draw.at(), now);
    output.correct(usage.output() - draw.output(), draw.at(), now);
    usualOutput =
        usualOutput < 0
            ? usage.output()
            : usualOutput * OUTPUT_MEMORY + usage.output() * (1 - OUTPUT_MEMORY);
  }

  /** For a call that the provider did not process. */
  void refund(Draw draw, long now) {
    input.correct(-draw.input(), draw.at(), now);
    output.correct(-draw.output(), draw.at(), now);
  }

  /** Keeps to the lower of the user's limits and those that the provider states. */
  void adopt(Reply.Quota quota, long now) {
    adopt(requests, limits.requestsPerMinute(), quota.requests(), now);
    adopt(input, limits.inputTokensPerMinute(), quota.inputTokens(), now);
    adopt(output, limits.outputTokensPerMinute(), quota.outputTokens(), now);
  }

  private static void adopt(Bucket bucket, @Nullable Long given, long stated, long now) {
    if (stated > 0) {
      bucket.setRate(USABLE * (given == null ? stated : Math.min(given, stated)), now);
    } else if (given != null && !bucket.isLimited()) {
      bucket.setRate(USABLE * given, now);
    }
  }

  private long countedInput(long tokens, long cached, int maxOutput) {
    return tokens
        - (limits.countCachedTokens() ? 0 : cached)
        + (limits.countOutputCap() ? maxOutput : 0);
  }
}
