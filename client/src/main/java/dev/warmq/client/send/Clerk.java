package dev.warmq.client.send;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Miss;
import dev.warmq.client.call.Origin;
import dev.warmq.client.dialect.Reply;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Request;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Writes up attempts: what each could cost, what it did cost, and what its reply amounts to. */
public final class Clerk {
  /**
   * What a reply amounts to.
   *
   * @param failure null for a valid answer
   * @param retryIn how soon to send the request again; null if this run is finished with it
   */
  public record Ruling(@Nullable Failure failure, @Nullable Duration retryIn) {
    public @Nullable Cause cause() {
      return failure == null ? null : failure.cause();
    }
  }

  private static final int LONGEST_DETAIL = 600;

  private final Provider provider;
  private final ApiKey key;
  private final Origin origin;
  private final AnswerCheck check = new AnswerCheck();
  private final PromptCutCheck cutCheck = new PromptCutCheck();
  private final CostBound bound;
  private final Retries retries;

  public Clerk(Provider provider, ApiKey key, Origin origin, RandomGenerator jitter) {
    this.provider = provider;
    this.key = key;
    this.origin = origin;
    this.bound = new CostBound(provider, origin.maxOutputTokens());
    this.retries = new Retries(jitter);
  }

  /** The note to log before a call is sent. */
  public Attempt begin(String id, Request request, boolean longLived) {
    BigDecimal worstCase = bound.of(request, longLived);
    return new Attempt(
        id,
        origin,
        request.hash(),
        request.group(),
        Instant.now(),
        request.size(),
        worstCase,
        null);
  }

  public CostBound bound() {
    return bound;
  }

  /** {@code inOutage} says that the provider was failing every call when this one was sent. */
  public Ruling rule(Attempt note, Request request, Reply reply, boolean inOutage) {
    Cause cause = reply.cause();
    String detail = reply.detail();
    Usage usage = reply.usage();
    if (usage != null || cause == null) {
      bound.served(request, note.promptBytes(), usage);
    }
    String cut = usage == null ? null : cutCheck.problem(request, usage);
    if (cut != null) {
      cause = Cause.TOO_LONG;
      detail = cut;
    } else if (cause == null) {
      String text = reply.text();
      detail = reply.toolCall() ? null : check.problem(request, text == null ? "" : text);
      if (detail == null) {
        retries.forget(request.hash());
        return new Ruling(null, null);
      }
      cause = Cause.INVALID;
    } else if (cause == Cause.TRUNCATED && usage != null && usage.reasoning() > 0) {
      detail +=
          (": %d of its %d tokens went to reasoning. Raise prompt.max_output_tokens, or lower the"
                  + " reasoning effort in the provider's params")
              .formatted(usage.reasoning(), usage.output());
    }

    detail = key.scrub(detail);
    detail = detail.substring(0, Math.min(detail.length(), LONGEST_DETAIL));
    Retries.Next next = retries.after(request.hash(), cause, inOutage);
    return new Ruling(new Failure(cause, detail, next.standing()), next.retryIn());
  }

  /** Counts an earlier dispatcher's failure in this run against the request's attempts. */
  public void recall(Attempt attempt) {
    Usage usage = attempt.usage();
    bound.sawOutput(usage == null ? 0 : usage.output());
    Failure failure = attempt.failure();
    if (failure != null && failure.standing() == Failure.Standing.PENDING) {
      retries.after(attempt.request(), failure.cause(), false);
    } else if (attempt.ending() != null) {
      retries.forget(attempt.request());
    }
  }

  public Attempt end(Attempt begun, Wire.Arrival arrival, Ruling ruling, @Nullable Miss miss) {
    Reply reply = arrival.reply();
    Usage usage = reply.usage();
    String text = reply.text();
    boolean onlyWrote = usage != null && usage.cached() == 0 && usage.written() > 0;
    return begun.ended(
        new Attempt.Ending(
            arrival.latencyMs(),
            arrival.httpStatus(),
            reply.requestId(),
            usage,
            usage == null ? null : provider.cost(usage, begun.startedAt()),
            usage == null ? null : provider.cost(usage.uncached(), begun.startedAt()),
            miss == null && onlyWrote ? Miss.FIRST_USE : miss,
            text == null || !key.isDistinctive() ? text : key.scrub(text),
            ruling.failure(),
            reply.toolCall()));
  }
}
