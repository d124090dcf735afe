package dev.warmq.jobs.estimate;

import dev.warmq.client.provider.Tier;

/**
 * The bill at one tier.
 *
 * @param hitRate the part of the planned cache reads that is taken to come
 * @param hitRateMeasured whether earlier runs at such a tier had a say in that
 * @param bestCostUsd if all of them come
 */
public record TierEstimate(
    Tier tier,
    double costUsd,
    double cachedShare,
    double hitRate,
    boolean hitRateMeasured,
    double bestCostUsd) {}
