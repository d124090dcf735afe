package dev.warmq.jobs.output;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Failure;
import dev.warmq.client.call.Outcome;
import dev.warmq.jobs.journal.Settlement;
import dev.warmq.jobs.output.ResultRow.Status;
import dev.warmq.jobs.plan.PlannedRow;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Decides from one request's attempts, taken in any order, where its rows stand. */
final class RequestHistory {
  private static final Comparator<Attempt> BY_TIME =
      Comparator.comparing((Attempt attempt) -> attempt.origin().runId())
          .thenComparing(Attempt::startedAt)
          .thenComparing(Attempt::id);

  private final Settlement settlement;
  private final Comparator<Attempt> preferred;
  private @Nullable Attempt firstAnswer;
  private @Nullable Attempt lastFinal;
  private @Nullable Attempt lastExhausted;
  private @Nullable Attempt last;

  RequestHistory(Settlement settlement) {
    this.settlement = settlement;
    this.preferred =
        Comparator.comparing((Attempt attempt) -> !settlement.isOwn(attempt.origin().provider()))
            .thenComparing(BY_TIME);
  }

  void add(Attempt attempt) {
    last = later(last, attempt);
    Failure failure = attempt.failure();
    if (attempt.outcome() == Outcome.OK) {
      if (firstAnswer == null || preferred.compare(attempt, firstAnswer) < 0) {
        firstAnswer = attempt;
      }
    } else if (settlement.failedForGood(attempt)) {
      lastFinal = later(lastFinal, attempt);
    } else if (failure != null && failure.standing() == Failure.Standing.EXHAUSTED) {
      lastExhausted = later(lastExhausted, attempt);
    }
  }

  boolean isAnswer(String attemptId) {
    return firstAnswer != null && firstAnswer.id().equals(attemptId);
  }

  ResultRow result(PlannedRow row, boolean repeat, boolean inHistory) {
    if (firstAnswer != null) {
      return new ResultRow(row, Status.OK, firstAnswer, repeat, inHistory);
    }
    // Running out of attempts stands only until a later run takes the request up again.
    boolean exhausted =
        lastExhausted != null
            && last != null
            && lastExhausted.origin().runId().equals(last.origin().runId());
    Attempt failed =
        lastExhausted != null && exhausted ? later(lastFinal, lastExhausted) : lastFinal;
    return failed == null
        ? new ResultRow(row, Status.PENDING, last, repeat, false)
        : new ResultRow(row, Status.FAILED, failed, repeat, false);
  }

  private static Attempt later(@Nullable Attempt known, Attempt attempt) {
    return known == null || BY_TIME.compare(attempt, known) > 0 ? attempt : known;
  }
}
