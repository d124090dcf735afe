package dev.warmq.jobs.output;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Failure;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.plan.PlannedRow;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the input, and what became of it.
 *
 * @param attempt the one that answered or failed, or for a pending row the latest, if any
 * @param repeat whether a row with a lesser id has the same request, and so carries its usage
 * @param inHistory whether {@code history/} has this answer for this row
 */
public record ResultRow(
    PlannedRow row, Status status, @Nullable Attempt attempt, boolean repeat, boolean inHistory) {

  /** Where a row stands. */
  public enum Status {
    OK,
    FAILED,
    PENDING
  }

  /** Whether the next run would send a row that failed for one of these {@link #cause}s. */
  public static boolean anySentAgain(Stream<String> causes) {
    return causes.anyMatch(
        name ->
            Arrays.stream(Cause.values())
                .anyMatch(cause -> cause.name().equalsIgnoreCase(name) && cause.isSentAgain()));
  }

  /** The model's output. For a failed row it is no valid answer. */
  public @Nullable String text() {
    return status == Status.PENDING || attempt == null || attempt.ending() == null
        ? null
        : attempt.ending().text();
  }

  public @Nullable Hash prefix() {
    return attempt == null ? null : attempt.prefix();
  }

  /** Why a failed row failed, in a word: a lower-case {@code Cause}, or {@code render}. */
  public String cause() {
    Failure failure = attempt == null ? null : attempt.failure();
    return failure == null ? "render" : failure.cause().name().toLowerCase(Locale.ROOT);
  }

  /** Why a failed row failed, in full. */
  public String detail() {
    Failure failure = attempt == null ? null : attempt.failure();
    return failure == null ? String.valueOf(row.error()) : failure.detail();
  }
}
