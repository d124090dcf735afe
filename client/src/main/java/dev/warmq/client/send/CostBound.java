package dev.warmq.client.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Segment;
import dev.warmq.client.request.TokenBounds;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The most that a call should cost, which a budget reserves for it. It starts from a high estimate
 * of the prompt and the whole output cap, and replies correct both.
 */
public final class CostBound {
  // Providers add tokens of their own for roles, tools and schemas.
  private static final int ADDED_TOKENS = 1000;
  private static final int ADDED_TOKENS_A_SEGMENT = 16;

  // Once a reply has exceeded an estimate, the next may exceed that reply.
  private static final double PROMPT_MARGIN = 1.25;
  private static final double OUTPUT_MARGIN = 1.5;

  // What a server that leaves reasoning out of the cap may bill, for all that is known at first.
  private static final int UNCAPPED_REASONING_TOKENS = 32_768;

  // More than a scheduler keeps open.
  private static final int REMEMBERED_GROUPS = 4096;

  /** A prompt and the tokens that a reply counted in it. */
  private record Counted(List<Hash> digests, long tokens) {}

  private final Provider provider;
  private final int outputCap;
  private final long paramsTokens;
  private final Map<Hash, Counted> byGroup = new LinkedHashMap<>(16, 0.75f, true);
  private @Nullable Counted latest;
  private double density = 1;
  private long addedTokens = ADDED_TOKENS;
  private long outputTokens;
  private boolean replied;

  public CostBound(Provider provider, int outputCap) {
    this.provider = provider;
    this.outputCap = outputCap;
    this.outputTokens = outputCap;
    this.paramsTokens = TokenBounds.most(provider.params().getBytes(UTF_8));
  }

  /** In USD, for a call that reads nothing from the cache. */
  BigDecimal of(Request request, boolean longLived) {
    long tokens = estimate(request.segments()) + paramsTokens + addedTokens;
    Counted known = request.group() == null ? null : byGroup.get(request.group());
    known = known == null ? latest : known;
    if (known != null) {
      List<Segment> segments = request.segments();
      int shared = 0;
      while (shared < Math.min(segments.size(), known.digests().size())
          && segments.get(shared).digest().equals(known.digests().get(shared))) {
        shared++;
      }
      tokens =
          Math.min(tokens, known.tokens() + estimate(segments.subList(shared, segments.size())));
    }
    return provider.worstCase(tokens, outputTokens, longLived);
  }

  /** In USD, for a first call with this much English. */
  public BigDecimal ofProse(long bytes) {
    long tokens = (long) (bytes * TokenBounds.PROSE_TOKENS_A_BYTE) + paramsTokens + addedTokens;
    return provider.worstCase(tokens, outputTokens, provider.cache().alwaysLong());
  }

  /** What a call may cost beyond its bound, until a reply has shown that the cap holds. */
  public BigDecimal overrun() {
    return replied ? BigDecimal.ZERO : provider.worstCase(0, UNCAPPED_REASONING_TOKENS, false);
  }

  /** Notes that a call, in this run or an earlier one, was billed for this much output. */
  public void sawOutput(long tokens) {
    if (tokens > outputCap) {
      outputTokens = Math.max(outputTokens, (long) (tokens * OUTPUT_MARGIN));
    }
  }

  /** Learns from a call that the provider served. */
  void served(Request request, long promptBytes, @Nullable Usage usage) {
    replied = true;
    if (usage == null) {
      return;
    }
    sawOutput(usage.output());
    // A batch's item comes back without its text, and some servers do not count cached tokens.
    if (request.size() != promptBytes
        || usage.input() < promptBytes / TokenBounds.MOST_BYTES_A_TOKEN) {
      return;
    }
    long ofText = usage.input() - paramsTokens - addedTokens;
    if (ofText > estimate(request.segments())) {
      long usual = request.segments().stream().mapToLong(Segment::mostTokens).sum();
      density = Math.max(density, PROMPT_MARGIN * Math.min(ofText, promptBytes) / usual);
      addedTokens += (long) (PROMPT_MARGIN * Math.max(0, ofText - promptBytes));
    }
    latest = new Counted(request.segments().stream().map(Segment::digest).toList(), usage.input());
    if (request.group() != null) {
      byGroup.putIfAbsent(request.group(), latest);
      if (byGroup.size() > REMEMBERED_GROUPS) {
        byGroup.remove(byGroup.keySet().iterator().next());
      }
    }
  }

  private long estimate(List<Segment> segments) {
    long tokens = 0;
    for (Segment segment : segments) {
      tokens += Math.min(segment.size(), (long) (segment.mostTokens() * density));
    }
    return tokens + (long) ADDED_TOKENS_A_SEGMENT * segments.size();
  }
}
