package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Outcome;
import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which stored attempts settle a job's requests. The plan and the results use the same one.
 *
 * @param maxOutputTokens the job's output cap
 * @param providers if given, only attempts logged under one of these provider names count
 */
public record Settlement(int maxOutputTokens, boolean retryFailed, @Nullable Set<String> providers)
    implements Serializable {

  public boolean counts(Attempt attempt) {
    return providers == null || providers.contains(attempt.origin().provider());
  }

  /** Whether the attempt failed in a way that would only repeat. A larger cap may not truncate. */
  public boolean failedForGood(Attempt attempt) {
    Failure failure = attempt.failure();
    return failure != null
        && failure.standing() == Failure.Standing.FINAL
        && (failure.cause() != Cause.TRUNCATED
            || maxOutputTokens <= attempt.origin().maxOutputTokens());
  }

  /** Whether the attempt is a reason not to send its request. */
  public boolean settles(Attempt attempt) {
    return counts(attempt)
        && (attempt.outcome() == Outcome.OK || (!retryFailed && failedForGood(attempt)));
  }
}
