package dev.warmq.client.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.provider.Limits;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers and bills prompts on the wall clock, whichever endpoint they came through. */
final class Engine {
  final Books books;
  final Faults faults;
  final CachedContentsStore stored;
  volatile Function<Prompt, String> answers = Answers::to;
  volatile Consumer<Charge> charges = charge -> {};
  private final Provider provider;
  private final Traits traits;

  /** Guarded by this. */
  private final ProviderModel model;

  /** Batches have a cache of their own, and no rate limits. Guarded by this. */
  private final ProviderModel batchModel;

  Engine(Provider provider, Traits traits) {
    this.provider = provider;
    this.traits = traits;
    books = new Books();
    stored = new CachedContentsStore(provider, traits, books);
    faults = new Faults(traits.seed);
    model = new ProviderModel(provider.cache(), provider.limits(), traits);
    batchModel =
        new ProviderModel(
            provider.cache(), new Limits(1, null, null, null, false, false, null), traits);
  }

  /** Throws a {@link Rejection} for a call that is not billed. */
  Completion complete(Prompt prompt, int replica, @Nullable Fault fault, boolean batched) {
    admit(prompt, fault);
    boolean refused = holds(prompt, faults.refusedMarker);
    String text = refused ? "I cannot help with that." : answers.apply(prompt);
    text = fault == Fault.GARBLED ? "{\"garbled\": [" : text;
    Completion.Stop stop = refused ? Completion.Stop.REFUSED : Completion.Stop.FINISHED;
    long tokens = Math.max(1, traits.tokens(text.getBytes(UTF_8).length));
    if (tokens > prompt.outputCap) {
      int length = text.codePointCount(0, text.length());
      text =
          text.substring(0, text.offsetByCodePoints(0, (int) (length * prompt.outputCap / tokens)));
      tokens = prompt.outputCap;
      stop = refused ? stop : Completion.Stop.TRUNCATED;
    }
    Verdict verdict = call(batched ? batchModel : model, prompt, replica, tokens);
    if (!(verdict instanceof Verdict.Served served)) {
      throw Rejection.throttled(((Verdict.Throttled) verdict).retryAfter());
    }
    if (prompt.storedTokens > 0) {
      Usage read = Usage.of(served.billed().input(), prompt.storedTokens, 0, tokens);
      served = new Verdict.Served(read, read, served.firstTokenAt(), served.finishedAt());
    }
    boolean flex = prompt.asksForFlex() && fault != Fault.STANDARD_TIER;
    Tier tier = batched ? Tier.BATCH : flex ? Tier.FLEX : Tier.STANDARD;
    Prices prices = Tariff.prices(provider, tier, served.billed().input(), Instant.now());
    Bill bill = new Bill();
    bill.add(served.billed());
    BigDecimal usd = bill.usd(prices);
    String id = "sim" + books.billed(prompt, replica, served.billed(), usd);
    charges.accept(new Charge(id, prompt, usd, fault));
    return new Completion(id, text, stop, served.usage(), tier, served.finishedAt());
  }

  synchronized Map<String, String> quotaHeaders(Wire wire) {
    return wire.quotaHeaders(model.quotas(System.nanoTime()));
  }

  private synchronized Verdict call(
      ProviderModel serving, Prompt prompt, int replica, long outputTokens) {
    long cap = prompt.outputCap == Integer.MAX_VALUE ? 0 : prompt.outputCap;
    return serving.call(
        prompt.blocks(),
        prompt.marks(),
        prompt.routingKey,
        replica,
        System.nanoTime(),
        outputTokens,
        cap);
  }

  private void admit(Prompt prompt, @Nullable Fault fault) {
    Rejection.unless(!prompt.texts().isEmpty(), "the prompt has no text");
    Rejection.unless(fault != Fault.BAD_REQUEST, "the request was not accepted");
    if (faults.outage || fault == Fault.OVERLOADED) {
      throw new Rejection(Rejection.Kind.OVERLOADED, "Overloaded");
    }
    if (fault == Fault.SERVER_ERROR) {
      throw new Rejection(Rejection.Kind.INTERNAL, "Internal server error");
    }
    BigDecimal credit = faults.credit;
    if (credit != null && books.bill().compareTo(credit) >= 0) {
      throw new Rejection(Rejection.Kind.NO_CREDIT, "Your credit balance is too low.");
    }
    if (holds(prompt, faults.tooLongMarker)) {
      throw new Rejection(
          Rejection.Kind.TOO_LONG, "prompt is too long for the model's maximum context length");
    }
  }

  private static boolean holds(Prompt prompt, @Nullable String marker) {
    return marker != null && prompt.contains(marker);
  }
}
