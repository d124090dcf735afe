package dev.warmq.client;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Failure;
import dev.warmq.client.limit.Stop;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What came of a list of questions.
 *
 * @param answers one for each question, in the caller's order
 * @param attempts every call that was made, with its usage and cost
 * @param stop why it stopped early, if it did
 */
public record Answers(List<Answer> answers, List<Attempt> attempts, @Nullable Stop stop) {
  /**
   * What came of one question. It has a text or a failure, or neither while it is pending.
   *
   * @param text the valid answer
   */
  public record Answer(Question question, @Nullable String text, @Nullable Failure failure) {
    public boolean isPending() {
      return text == null && failure == null;
    }
  }

  /** The cost of the calls that came back with usage. */
  public BigDecimal costUsd() {
    return attempts.stream()
        .map(Attempt::cost)
        .filter(Objects::nonNull)
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** What to ask again after a stop. */
  public List<Question> pending() {
    return answers.stream().filter(Answer::isPending).map(Answer::question).toList();
  }
}
