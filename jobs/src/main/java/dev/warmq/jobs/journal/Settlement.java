package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Outcome;
import dev.warmq.client.provider.ProviderFile;
import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which stored attempts settle a job's requests. The plan and the results use the same one.
 *
 * @param maxOutputTokens the job's output cap
 * @param provider the name of the job's provider file, whose answers go before any other's
 * @param loggedAs if given, only attempts logged under one of these provider names count
 * @param foreignRuns runs at other servers, whose attempts do not count
 */
public record Settlement(
    int maxOutputTokens,
    boolean retryFailed,
    String provider,
    @Nullable Set<String> loggedAs,
    Set<String> foreignRuns)
    implements Serializable {

  /** Counts every attempt alike. */
  public static Settlement ofAll(int maxOutputTokens) {
    return new Settlement(maxOutputTokens, false, "", null, Set.of());
  }

  public boolean counts(Attempt attempt) {
    return countsAnywhere(attempt) && !foreignRuns.contains(attempt.origin().runId());
  }

  /** For a request in an open batch, which is not bought again at another address. */
  boolean countsAnywhere(Attempt attempt) {
    return loggedAs == null || loggedAs.contains(attempt.origin().provider());
  }

  /** Whether calls logged under this name are the provider file's. A comparison logs its path. */
  public boolean isOwn(String loggedName) {
    return loggedName.equals(provider) || ProviderFile.nameOf(loggedName).equals(provider);
  }

  /**
   * Whether the attempt failed in a way that would only repeat. A larger cap may not cut the answer
   * off, and a smaller one may leave room for the prompt.
   */
  public boolean failedForGood(Attempt attempt) {
    Failure failure = attempt.failure();
    int capThen = attempt.origin().maxOutputTokens();
    return failure != null
        && failure.standing() == Failure.Standing.FINAL
        && (failure.cause() != Cause.TRUNCATED || maxOutputTokens <= capThen)
        && (failure.cause() != Cause.TOO_LONG || maxOutputTokens >= capThen);
  }

  /** Whether the attempt is a reason not to send its request. */
  public boolean settles(Attempt attempt) {
    return counts(attempt)
        && (attempt.outcome() == Outcome.OK || (!retryFailed && failedForGood(attempt)));
  }
}
