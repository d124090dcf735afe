package dev.warmq.jobs.plan;

import dev.warmq.client.config.ConfigException;
import java.util.function.Supplier;

/** Brings a task's complaint about the input out of Spark's report of the failed job. */
final class TaskFailures {
  private TaskFailures() {}

  static <T> T unwrapping(Supplier<T> sparkJobs) {
    try {
      return sparkJobs.get();
    } catch (Exception e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof ConfigException complaint) {
          throw complaint;
        }
      }
      throw e;
    }
  }
}
