package dev.warmq.jobs.report;

import java.math.BigDecimal;

/**
 * What the plan expects of the requests that are still to be sent.
 *
 * @param outputTokens of an average answer
 */
public record Forecast(
    long calls,
    BigDecimal costUsd,
    double cachedShare,
    double bytesPerToken,
    double outputTokens) {}
