package dev.warmq.jobs.estimate;

import java.time.Duration;

/**
 * What one way of sending is expected to come to.
 *
 * @param limit the key, under the provider's {@code limits}, that sets the duration
 */
public record Estimate(double costUsd, double cachedShare, Duration duration, String limit) {}
