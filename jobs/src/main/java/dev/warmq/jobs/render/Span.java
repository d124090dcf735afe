package dev.warmq.jobs.render;

/** The segments from index {@code from} up to, but without, {@code to}. */
public record Span(int from, int to) {}
