package dev.warmq.jobs.job;

import java.io.Serializable;

/**
 * A tool that the model may call.
 *
 * @param json canonical JSON with {@code description}, {@code name} and {@code parameters}
 */
public record Tool(String name, String json) implements Serializable {}
