package dev.warmq.jobs.render;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.job.Job;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Turns rows into prompts. It remembers recent texts, so one thread should use it; each Spark task
 * gets its own copy from the closure.
 */
public final class Renderer implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Job job;
  private final StructType schema;
  private transient @Nullable Parts parts;

  private Renderer(Job job, StructType schema) {
    this.job = job;
    this.schema = schema;
    this.parts = new Parts(job, schema);
  }

  /**
   * Binds a job to rows whose columns are spelled as the job spells them.
   *
   * @throws ConfigException if a column has the wrong type, or fixed text alone is over a budget
   */
  public static Renderer of(Job job, StructType schema) {
    List<String> overBudget = PromptLimits.overBudget(job.prompt());
    if (!overBudget.isEmpty()) {
      throw new ConfigException(String.join("\n", overBudget));
    }
    return new Renderer(job, schema);
  }

  /** The result keeps no reference to the row, which may be a reused object. */
  public Rendered render(InternalRow row) {
    Parts bound = parts;
    if (bound == null) {
      bound = new Parts(job, schema);
      parts = bound;
    }
    try {
      return bound.render(row);
    } catch (BadRow bad) {
      return new Rendered.Failed(String.valueOf(bad.getMessage()));
    }
  }
}
