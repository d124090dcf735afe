package dev.warmq.client.send;

import dev.warmq.client.provider.Usage;
import dev.warmq.client.request.Request;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import dev.warmq.client.request.TokenBounds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notices a server that cuts a prompt to its context window and answers what is left, as Ollama
 * does. The sign is a count of tokens far too low for the text. A server that leaves cached tokens
 * out of its count shows the same sign, so the count must also look like a window.
 */
final class PromptCutCheck {
  // Half of the smallest window in use.
  private static final int SMALLEST_CUT_TOKENS = 256;

  // Some servers keep only half of the window.
  private static final double WINDOW_OVER_KEPT = 2.2;

  // A chat template, and a cache's last block, that an uncached ending is counted with.
  private static final int ENDING_SLACK_TOKENS = 256;

  private long largestCount;
  private long cutCount;

  /** Returns how the reply shows that the prompt was cut, or null if it does not. */
  @Nullable String problem(Request request, Usage usage) {
    long counted = usage.input();
    largestCount = Math.max(largestCount, counted);
    if (counted >= request.size() / TokenBounds.MOST_BYTES_A_TOKEN) {
      return null;
    }
    // A grammar or a template may stand in for a schema or a tool.
    List<Segment> texts =
        request.segments().stream()
            .filter(segment -> segment.role() != Role.SCHEMA && segment.role() != Role.TOOL)
            .toList();
    long fewest = texts.stream().mapToLong(text -> TokenBounds.fewest(text.utf8())).sum();
    if (counted >= fewest) {
      return null;
    }
    // After one cut the window is known, also for a call that finds the cut text in the cache.
    if (!(isWindow(cutCount) && fewest > cutCount)) {
      if (!isWindow(counted) || (!usage.cacheReported() && fitsAnEnding(texts, counted))) {
        return null;
      }
      cutCount = counted;
    }
    return ("the server cut the prompt: it counted %d tokens in %d bytes of text. Give it a larger"
            + " context window, and run with --retry-failed")
        .formatted(cutCount, request.size());
  }

  private boolean isWindow(long count) {
    return count >= SMALLEST_CUT_TOKENS && count * WINDOW_OVER_KEPT >= largestCount;
  }

  /** Whether the count could be that of the segments after a cached prefix. */
  private static boolean fitsAnEnding(List<Segment> texts, long counted) {
    long fewest = 0;
    long most = ENDING_SLACK_TOKENS;
    for (int i = texts.size() - 1; i > 0; i--) {
      fewest += TokenBounds.fewest(texts.get(i).utf8());
      most += texts.get(i).mostTokens();
      if (fewest <= counted && counted <= most) {
        return true;
      }
    }
    return false;
  }
}
