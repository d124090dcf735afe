package dev.warmq.client.batch;

import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Origin;
import dev.warmq.client.dialect.Call;
import dev.warmq.client.limit.Budget;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.limit.StopPolicy;
import dev.warmq.client.limit.StopThresholds;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Vendor;
import dev.warmq.client.request.Request;
import dev.warmq.client.send.Clerk;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Buys the answers to one sorted queue in batches, on the calling thread. Prompts wait on the disk,
 * so memory holds only the notes of the batch that is being sent or collected.
 */
public final class BatchDispatcher {
  /** Errs towards more tokens, since a batch over the quota is refused whole. */
  private static final int BYTES_A_TOKEN = 3;

  /** A lot with a wave at the provider, and what it still has reserved of the budget. */
  private record Out(Lot lot, BigDecimal reserved) {}

  private final Provider provider;
  private final Origin origin;
  private final Budget budget;
  private final StopPolicy policy;
  private final BatchContext context;
  private final Rest rest;
  private final BatchApi api;
  private final Clerk clerk;
  private final Odds odds;
  private final Watch watch;
  private final Map<Shipment, Out> out = new HashMap<>();

  private long tokenQuota;
  private long submitAt = System.nanoTime();
  private long refusalPause;
  private long refusedSince;

  /** Why nothing more is submitted. What is out is still collected. */
  private @Nullable Stop closed;

  private @Nullable Stop skipped;

  /** {@code largestOutput} is the most that an earlier call was billed for, or zero. */
  public BatchDispatcher(
      Provider provider,
      ApiKey key,
      Origin origin,
      Budget budget,
      StopThresholds thresholds,
      long largestOutput,
      BatchContext context) {
    this.provider = provider;
    this.origin = origin;
    this.budget = budget;
    policy = new StopPolicy(thresholds);
    this.context = context.alsoTelling(policy::add);

    rest = new Rest(provider, key);
    api = BatchApi.of(provider.api(), rest);
    clerk = new Clerk(provider, key, origin, new Random());
    clerk.bound().sawOutput(largestOutput);
    odds = new Odds(provider);
    watch = new Watch(context);
    tokenQuota = Objects.requireNonNullElse(provider.limits().queuedTokens(), Long.MAX_VALUE);
  }

  /** Returns why requests were left pending, or null if none were. Call it once. */
  public @Nullable Stop run(Iterator<Request> sorted) throws InterruptedException {
    try (rest;
        Backlog backlog = new Backlog(sorted, this::weigh)) {
      try {
        dispatch(backlog);
      } finally {
        watch.leave();
        for (Map.Entry<Shipment, Out> left : out.entrySet()) {
          release(left.getValue(), left.getKey().batch().worstCase());
        }
      }
      return closed == null ? skipped : closed;
    } catch (Halt halt) {
      return halt.why;
    } catch (IOException e) {
      return Halt.storage(e);
    }
  }

  private void dispatch(Backlog backlog) throws Halt, IOException, InterruptedException {
    long slowest = context.waits().slowestPoll().toNanos();
    while (!out.isEmpty() || (closed == null && !backlog.isEmpty())) {
      context.sleepUntil(System.nanoTime());
      boolean paused = submitAt - System.nanoTime() > 0;
      boolean moved = !paused && closed == null && !backlog.isEmpty() && startLot(backlog);
      long now = System.nanoTime();
      // With nothing out, only another provider's calls can be holding the budget.
      long idle = out.isEmpty() ? context.waits().firstPoll().toNanos() : slowest;
      Watch.Ended ended = watch.next(paused ? submitAt : moved ? now : now + idle);
      if (ended != null) {
        conclude(ended.shipment(), ended.end(), backlog);
      }
    }
  }

  /** Returns whether it took any request off the backlog. */
  private boolean startLot(Backlog backlog) throws Halt, IOException, InterruptedException {
    // The vendors keep reasoning within the cap. Another server must first show that it does.
    long trusted =
        provider.vendor() == Vendor.OTHER
            ? budget.affords(clerk.bound().overrun())
            : Long.MAX_VALUE;
    if (out.size() >= provider.limits().concurrency()
        || (!out.isEmpty() && trusted / api.maxItems() <= out.size())) {
      return false;
    }
    // A whole batch later is better than a sliver now, so only a lone one is cut to the budget.
    Backlog.Cut cut =
        backlog.cut(
            new Load(
                Math.min(api.maxItems(), trusted),
                api.maxBytes(),
                tokenQuota,
                out.isEmpty() ? budget.free() : null));
    if (!out.isEmpty() && queuedTokens() + cut.load().tokens() > tokenQuota) {
      return false;
    }
    BigDecimal worstCase = cut.load().worstCase();
    Budget.Fit fit = budget.reserve(worstCase);
    if (fit == Budget.Fit.RESERVED) {
      Lot lot = new Lot(backlog.take(cut), cut.load(), provider.cache(), rest.dialect, odds);
      sendWave(new Out(lot, worstCase), backlog);
    } else if (fit == Budget.Fit.LATER || !out.isEmpty() || cut.count() > 1) {
      return false;
    } else if (fit == Budget.Fit.TOO_DEAR) {
      skipped = budget.stop(worstCase);
      backlog.take(cut).close();
    } else {
      closed = budget.stop(worstCase);
    }
    return true;
  }

  private void sendWave(Out lot, Backlog backlog) throws Halt, IOException, InterruptedException {
    try (Parcel parcel = new Parcel(provider, rest.dialect, api, clerk, origin)) {
      Shipment shipment;
      try {
        lot.lot().nextWave(parcel);
        shipment = new Shipment(parcel.seal(), context, rest, api, clerk, lot.lot()::ended);
        context.sleepUntil(System.nanoTime());
      } catch (Halt | IOException | InterruptedException e) {
        release(lot, BigDecimal.ZERO);
        throw e;
      }
      out.put(shipment, lot);
      try {
        shipment.submit(parcel.notes, parcel.items);
        watch.add(shipment);
        context
            .notices()
            .accept(
                String.format(
                    Locale.ROOT,
                    "Submitted a batch of %,d%s.",
                    parcel.notes.size(),
                    lot.lot().hasWaiting() ? " to warm the cache" : ""));
      } catch (Trouble trouble) {
        out.remove(shipment);
        takeBack(lot, backlog, trouble);
      }
    }
  }

  private void conclude(Shipment shipment, Shipment.End end, Backlog backlog)
      throws Halt, IOException, InterruptedException {
    Out lot = Objects.requireNonNull(out.remove(shipment));
    BatchApi.Status status = end.status();
    if (status == null) {
      takeBack(lot, backlog, new Trouble(Cause.NOT_SENT, 0, null, "a batch did not arrive"));
      return;
    }
    if (status.state() == BatchApi.State.OVER_QUOTA) {
      takeBack(lot, backlog, new Trouble(Cause.THROTTLED, 0, null, status.detail()));
      return;
    }
    refusalPause = 0;
    BigDecimal worstCase = shipment.batch().worstCase();
    budget.settle(worstCase, end.charged());
    Out rest = new Out(lot.lot(), lot.reserved().subtract(worstCase));
    closed = closed == null ? policy.verdict() : closed;
    lot.lot().returnGaps(backlog);
    if (closed == null && lot.lot().hasWaiting()) {
      sendWave(rest, backlog);
    } else {
      release(rest, BigDecimal.ZERO);
    }
  }

  /**
   * Puts back a lot whose wave the provider did not take, to go later and perhaps in smaller parts.
   */
  private void takeBack(Out lot, Backlog backlog, Trouble trouble) throws IOException {
    Load load = lot.lot().load;
    try {
      lot.lot().returnAll(backlog);
    } finally {
      release(lot, BigDecimal.ZERO);
    }
    boolean tooLarge = trouble.why == Cause.TOO_LONG && load.items() > 1;
    if (tooLarge || trouble.why == Cause.THROTTLED) {
      watch.reached();
      tokenQuota = Math.min(tokenQuota, Math.max(tooLarge ? 0 : queuedTokens(), load.tokens() / 2));
    }
    long now = System.nanoTime();
    refusedSince = refusalPause == 0 || !out.isEmpty() ? now : refusedSince;
    refusalPause = context.waits().after(refusalPause);
    submitAt = now + Math.max(refusalPause, trouble.retryAfter.toNanos());
    if (!tooLarge && !trouble.passes()) {
      closed = new Stop(Stop.Reason.PROVIDER, trouble.detail());
    } else if (submitAt - refusedSince > watch.patience().toNanos()) {
      closed = new Stop(Stop.Reason.OUTAGE, "no batch is being accepted: " + trouble.detail());
    }
  }

  private void release(Out lot, BigDecimal charged) throws IOException {
    budget.settle(lot.reserved(), charged);
    lot.lot().close();
  }

  private long queuedTokens() {
    return out.values().stream().mapToLong(open -> open.lot().load.tokens()).sum();
  }

  private Load weigh(Request request) {
    int bytes =
        rest.dialect.encode(new Call(request, origin.maxOutputTokens(), List.of(), null)).length;
    return new Load(
        1,
        bytes + Parcel.FRAMING_BYTES,
        1 + request.size() / BYTES_A_TOKEN,
        clerk.begin("", request, odds.writesLong()).worstCase());
  }
}
