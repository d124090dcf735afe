package dev.warmq.client.provider;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What the whole cluster may ask of a provider. A null rate is learned from its replies.
 *
 * @param countCachedTokens whether cache reads use the input limit
 * @param countOutputCap whether a call's output cap uses the input limit as well
 * @param queuedTokens the most input tokens in open batches
 */
public record Limits(
    int concurrency,
    @Nullable Long requestsPerMinute,
    @Nullable Long inputTokensPerMinute,
    @Nullable Long outputTokensPerMinute,
    boolean countCachedTokens,
    boolean countOutputCap,
    @Nullable Long queuedTokens)
    implements Serializable {}
