package dev.warmq.jobs.report;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Miss;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Usage;
import dev.warmq.jobs.job.AlertRules;
import dev.warmq.jobs.job.AlertRules.Kind;
import java.util.Optional;

/**
 * Notices when the first calls cost far more than planned. Not thread-safe.
 *
 * <p>The plan's average is no yardstick for them: they do most of the writing, and they cover a few
 * documents that may be long. So each call is held against what the plan allows a call of its own
 * size and part. What is left to differ is what the plan could not know: the token ratio, the
 * length of answers, hits that did not come, and answers that were paid for and thrown away.
 */
final class CostWatch {
  /** Looks after each {@code min_calls} calls, this many times. */
  private static final int LOOKS = 10;

  private final AlertRules rules;
  private final Forecast forecast;
  private final Prices prices;
  private final double plannedTokenPrice;
  private final double outputTokenPrice;
  private long calls;
  private double cost;
  private double allowed;
  private boolean done;

  CostWatch(AlertRules rules, Forecast forecast, Prices prices) {
    this.rules = rules;
    this.forecast = forecast;
    this.prices = prices;
    outputTokenPrice = listCost(Usage.of(0, 0, 0, 1));
    plannedTokenPrice =
        forecast.cachedShare() * listCost(Usage.of(1, 1, 0, 0))
            + (1 - forecast.cachedShare()) * listCost(Usage.of(1, 0, 0, 0));
  }

  /** Gives an alert at most once. */
  Optional<Summary.Alert> add(Attempt attempt) {
    Attempt.Ending ending = attempt.ending();
    Usage usage = attempt.usage();
    if (done || ending == null || usage == null) {
      return Optional.empty();
    }
    double listCost = listCost(usage);
    cost += listCost;
    if (ending.failure() == null) {
      double tokenPrice =
          missedPlannedHit(attempt, ending)
              ? plannedTokenPrice
              : Figures.ratio(listCost - usage.output() * outputTokenPrice, usage.input());
      allowed +=
          tokenPrice * Figures.ratio(attempt.promptBytes(), forecast.bytesPerToken())
              + outputTokenPrice * forecast.outputTokens();
    }
    return ++calls % rules.minCalls() == 0 ? look() : Optional.empty();
  }

  private Optional<Summary.Alert> look() {
    double factor = cost == 0 ? 0 : cost / allowed;
    String finding =
        allowed == 0
            ? "were paid for and gave no answer"
            : "cost " + Figures.times(factor) + " what the plan allowed for them";
    Optional<Summary.Alert> alert =
        Alerts.raise(
            rules,
            Kind.OVER_PLAN,
            factor - 1,
            "The first %s %s. The whole run was planned at %s."
                .formatted(Figures.count(calls, "call"), finding, Figures.usd(forecast.costUsd())));
    done = alert.isPresent() || calls / rules.minCalls() >= LOOKS;
    return alert;
  }

  private static boolean missedPlannedHit(Attempt attempt, Attempt.Ending ending) {
    return attempt.prefix() != null
        && !RunTotals.isHit(ending)
        && ending.miss() != Miss.FIRST_USE
        && ending.miss() != Miss.UNDER_MINIMUM;
  }

  /** Both sides are at list prices, so that a discount cancels out. */
  private double listCost(Usage usage) {
    return prices.cost(usage).doubleValue();
  }
}
