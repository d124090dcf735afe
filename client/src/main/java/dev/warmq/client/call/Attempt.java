package dev.warmq.client.call;

import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP attempt at a request. It is logged twice under one id: without an ending before it is
 * sent, and with one afterwards.
 *
 * @param id unique among all attempts of all runs
 * @param prefix the request's group
 * @param promptBytes the prompt's length, from which later runs learn the token ratio
 * @param worstCase the most that it can cost, in USD
 */
public record Attempt(
    String id,
    Origin origin,
    Hash request,
    @Nullable Hash prefix,
    Instant startedAt,
    long promptBytes,
    BigDecimal worstCase,
    @Nullable Ending ending)
    implements Serializable {

  /**
   * What came of an attempt.
   *
   * @param cost in USD; null exactly when {@code usage} is
   * @param uncachedCost what it would have cost without a cache
   * @param miss null for a hit, and where the provider does not say
   * @param text the model's output, also when it is no valid answer
   * @param failure null exactly when {@code text} is the answer
   * @param toolCall whether {@code text} holds tool calls, to which no answer schema applies
   */
  public record Ending(
      long latencyMs,
      @Nullable Integer httpStatus,
      @Nullable String providerRequestId,
      @Nullable Usage usage,
      @Nullable BigDecimal cost,
      @Nullable BigDecimal uncachedCost,
      @Nullable Miss miss,
      @Nullable String text,
      @Nullable Failure failure,
      boolean toolCall)
      implements Serializable {}

  public Attempt ended(Ending how) {
    return new Attempt(id, origin, request, prefix, startedAt, promptBytes, worstCase, how);
  }

  public @Nullable Usage usage() {
    return ending == null ? null : ending.usage();
  }

  public @Nullable BigDecimal cost() {
    return ending == null ? null : ending.cost();
  }

  public @Nullable Failure failure() {
    return ending == null ? null : ending.failure();
  }

  public Outcome outcome() {
    if (ending == null) {
      return Outcome.UNKNOWN;
    }
    Failure failure = ending.failure();
    return failure == null ? Outcome.OK : failure.cause().outcome();
  }

  /** What counts against a budget: a call that may have been billed counts at its worst case. */
  public BigDecimal charged() {
    BigDecimal cost = cost();
    if (cost != null) {
      return cost;
    }
    Integer status = ending == null ? null : ending.httpStatus();
    boolean served = status != null && status / 100 == 2;
    return served || outcome() == Outcome.UNKNOWN ? worstCase : BigDecimal.ZERO;
  }
}
