package dev.warmq.client.request;

/**
 * A cache breakpoint.
 *
 * @param segment the index of the segment at whose end the prefix stops
 * @param longLived whether to ask for the provider's longer lifetime
 */
public record Mark(int segment, boolean longLived) {}
