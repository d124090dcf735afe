package dev.warmq.jobs.job;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code input} section of a job.
 *
 * @param source null when the caller passes the rows
 * @param expected the column of expected answers
 * @param filter a SQL condition that rows must meet
 * @param tasks the questions to ask of every row, by name; empty when each row is one task
 */
public record Input(
    @Nullable Source source,
    String id,
    List<String> keep,
    @Nullable String expected,
    @Nullable String filter,
    Map<String, Template> tasks,
    boolean allowEmpty)
    implements Serializable {

  /** With {@link #tasks}: the key column that names a task, and the placeholder of its question. */
  public static final String TASK = "task";

  /** Whether this name stands for {@link #tasks} and not for a column of the input. */
  public boolean isTask(String column) {
    return !tasks.isEmpty() && column.equalsIgnoreCase(TASK);
  }
}
