package dev.warmq.client.send;

import dev.warmq.client.call.Cause;
import dev.warmq.client.dialect.CachedContents;
import dev.warmq.client.dialect.Call;
import dev.warmq.client.provider.PriceRules;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Mark;
import dev.warmq.client.request.Request;
import dev.warmq.client.schedule.Turn;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/**
 * Gemini's explicit cache for one dispatcher. A call reads the entry at its last breakpoint, and
 * creates it first if there is none. It pays for that, and for the storage since the entry's last
 * call ended. An entry is deleted once no request needs it.
 */
final class StoredPrefixes {
  private static final Duration LONGEST_CLEAN_UP = Duration.ofSeconds(15);

  private record Place(HttpUrl calls, Hash prefix) {}

  /** What the provider holds. Times are on the clock of {@link System#nanoTime}. */
  private static final class Entry {
    final String name;
    final long tokens;
    final Headers headers;
    volatile long expiresAt;
    long paidUntil = System.nanoTime();

    Entry(CachedContents.Created created, Headers headers, long expiresAt) {
      this.name = created.name();
      this.tokens = created.tokens();
      this.headers = headers;
      this.expiresAt = expiresAt;
    }
  }

  /** The entries that one prefix has had. Its lock is held while one is created or renewed. */
  private static final class Slot {
    final List<Entry> entries = new CopyOnWriteArrayList<>();
    @Nullable Entry live;
    boolean refused;
  }

  /** What one call did with the cache. */
  private static final class Use {
    final Slot slot;
    long createdTokens;

    Use(Slot slot) {
      this.slot = slot;
    }
  }

  private final Provider provider;
  private final BigDecimal hourly;
  private final CachedContents format;
  private final Http http;
  private final Executor threads;
  private final long lifetime;
  private final Map<Place, Slot> slots = new ConcurrentHashMap<>();
  private final Map<String, Use> uses = new ConcurrentHashMap<>();
  private final List<CompletableFuture<Void>> deletions = new ArrayList<>();

  StoredPrefixes(Provider provider, BigDecimal hourly, Http http, Executor threads) {
    this.provider = provider;
    this.hourly = hourly;
    this.format = new CachedContents(provider);
    this.http = http;
    this.threads = threads;
    this.lifetime = provider.cache().ttl().toNanos();
  }

  /** Makes the call, on any thread. {@code whole} is its body for when no entry is to be had. */
  Http.Answer post(String attemptId, HttpUrl calls, Headers headers, Call call, byte[] whole)
      throws IOException {
    int segment =
        call.marks().stream()
            .mapToInt(Mark::segment)
            .filter(call.request()::messagesFollow)
            .max()
            .orElse(-1);
    if (segment < 0) {
      return http.post(calls, headers, whole);
    }
    Slot slot = slots.computeIfAbsent(place(calls, call.request(), segment), unused -> new Slot());
    Use use = new Use(slot);
    uses.put(attemptId, use);
    // An entry that is gone is created again, but one call pays for one creation at most.
    Entry gone = null;
    for (int tries = 0; tries < 2 && use.createdTokens == 0; tries++) {
      Entry entry;
      synchronized (slot) {
        renew(slot, gone, calls);
        Http.Answer failure =
            slot.live == null && !slot.refused
                ? create(use, calls, headers, format.creation(call, segment))
                : null;
        if (failure != null) {
          return failure;
        }
        entry = slot.live;
      }
      if (entry == null) {
        break;
      }
      Http.Answer answer = http.post(calls, headers, format.reading(call, segment, entry.name));
      if (!format.isGone(answer.status(), answer.body())) {
        return answer;
      }
      gone = entry;
    }
    return http.post(calls, headers, whole);
  }

  /** Deletes what the turn was the last to need, and adds the cache's costs to its usage. */
  Wire.Arrival close(Turn turn, HttpUrl calls, Wire.Arrival arrival) {
    Use use = uses.remove(arrival.attemptId());
    Usage usage = arrival.reply().usage();
    long created = use == null ? 0 : use.createdTokens;
    BigDecimal storage = use != null && usage != null ? unpaidStorage(use.slot) : BigDecimal.ZERO;
    for (int segment : turn.spentPrefixes()) {
      Slot spent = slots.remove(place(calls, turn.request(), segment));
      if (spent != null) {
        storage = storage.add(unpaidStorage(spent));
        delete(spent, calls);
      }
    }
    if (usage == null
        ? created == 0 || countsAtWorstCase(arrival)
        : use == null && storage.signum() == 0) {
      return arrival;
    }
    return new Wire.Arrival(
        arrival.attemptId(),
        arrival.reply().withUsage(billed(usage, created, storage)),
        arrival.httpStatus(),
        arrival.latencyMs());
  }

  /** Call it once no call is in flight. What cannot be deleted in time expires by itself. */
  void deleteAll() {
    slots.forEach((place, slot) -> delete(slot, place.calls()));
    slots.clear();
    CompletableFuture.allOf(deletions.toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, LONGEST_CLEAN_UP.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  /** Returns the reply if creating failed for the moment, which then is the call's own failure. */
  private Http.@Nullable Answer create(Use use, HttpUrl calls, Headers headers, byte[] body)
      throws IOException {
    long expiresAt = System.nanoTime() + lifetime;
    Http.Answer answer = http.post(format.address(calls, null), headers, body);
    CachedContents.Created created =
        answer.status() / 100 == 2 ? format.created(answer.body()) : null;
    if (created != null) {
      use.createdTokens += created.tokens();
      use.slot.live = new Entry(created, headers, expiresAt);
      use.slot.entries.add(use.slot.live);
      return null;
    }
    // The prefix is under the minimum, or the model has no explicit cache.
    use.slot.refused =
        answer.status() / 100 == 4 && answer.status() != 408 && answer.status() != 429;
    return use.slot.refused ? null : answer;
  }

  /** Leaves the slot with an entry that has half its lifetime left, or with none. */
  private void renew(Slot slot, @Nullable Entry gone, HttpUrl calls) {
    Entry entry = slot.live;
    if (entry == null) {
      return;
    }
    long now = System.nanoTime();
    if (entry == gone || entry.expiresAt - now <= 0) {
      entry.expiresAt = Math.min(entry.expiresAt, now);
      slot.live = null;
    } else if (entry.expiresAt - now < lifetime / 2
        && change("PATCH", entry, calls, RequestBody.create(format.renewal(), Http.JSON))) {
      entry.expiresAt = now + lifetime;
    }
  }

  private void delete(Slot slot, HttpUrl calls) {
    deletions.removeIf(CompletableFuture::isDone);
    for (Entry entry : slot.entries) {
      if (entry.expiresAt - System.nanoTime() > 0) {
        deletions.add(
            CompletableFuture.runAsync(() -> change("DELETE", entry, calls, null), threads));
      }
    }
  }

  /** Returns whether it worked. If not, the entry expires when it was due to. */
  private boolean change(String method, Entry entry, HttpUrl calls, @Nullable RequestBody body) {
    try {
      return http.send(method, format.address(calls, entry.name), entry.headers, body, null)
                  .status()
              / 100
          == 2;
    } catch (IOException e) {
      return false;
    }
  }

  private BigDecimal unpaidStorage(Slot slot) {
    BigDecimal usd = BigDecimal.ZERO;
    for (Entry entry : slot.entries) {
      long millis =
          Math.max(0, Math.min(System.nanoTime(), entry.expiresAt) - entry.paidUntil) / 1_000_000;
      entry.paidUntil += millis * 1_000_000;
      usd =
          usd.add(
              PriceRules.storage(hourly, Duration.ofMillis(millis))
                  .multiply(BigDecimal.valueOf(entry.tokens, 6)));
    }
    return usd;
  }

  /** The tokens that a call stored count as written, though it then read them like any other. */
  private Usage billed(@Nullable Usage call, long created, BigDecimal storage) {
    Instant now = Instant.now();
    BigDecimal cost =
        storage.add(provider.cost(Usage.of(created, 0, 0, 0).withTier(Tier.STANDARD), now));
    if (call == null) {
      return new Usage(created, 0, created, 0, 0, 0, true, null, cost);
    }
    long written = Math.min(created, call.cached());
    return new Usage(
        call.input(),
        call.cached() - written,
        written,
        0,
        call.output(),
        call.reasoning(),
        true,
        call.tier(),
        cost.add(provider.cost(call, now)));
  }

  /** A call that may have been served has no known cost, and its worst case covers a creation. */
  private static boolean countsAtWorstCase(Wire.Arrival arrival) {
    Integer status = arrival.httpStatus();
    return arrival.reply().cause() == Cause.LOST || (status != null && status / 100 == 2);
  }

  private static Place place(HttpUrl calls, Request request, int segment) {
    return new Place(calls, request.prefix(segment + 1));
  }
}
