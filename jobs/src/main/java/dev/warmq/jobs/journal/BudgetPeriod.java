package dev.warmq.jobs.journal;

import org.jspecify.annotations.Nullable;

/**
 * Names the runs that share one budget: all with this scope and key, or without a key, those since
 * a run last left nothing to send.
 *
 * @param scope the command, since comparing does not use up the budget for running
 * @param key the user's {@code --period}
 */
public record BudgetPeriod(String scope, @Nullable String key) {
  public static BudgetPeriod ofRun(@Nullable String key) {
    return new BudgetPeriod("run", key);
  }

  public static BudgetPeriod ofCompare(@Nullable String key) {
    return new BudgetPeriod("compare", key);
  }
}
