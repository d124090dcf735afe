package dev.warmq.jobs.advice;

import java.util.List;

/**
 * The findings on a job, by falling savings.
 *
 * @param savesUsd by all their edits together
 * @param cachedShare after all of them
 */
public record Advice(List<Finding> findings, double savesUsd, double cachedShare) {
  static final Advice NONE = new Advice(List.of(), 0, 0);
}
