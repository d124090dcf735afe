package dev.warmq.jobs.input;

import dev.warmq.client.config.ConfigException;
import java.util.concurrent.Callable;
import org.apache.spark.sql.AnalysisException;

/** Reports Spark's objections to SQL from the job file as bad input. */
final class UserSql {
  private UserSql() {}

  static <T> T analyze(String key, Callable<T> query) {
    try {
      return query.call();
    } catch (AnalysisException e) {
      String reason = e.getSimpleMessage().strip().lines().findFirst().orElse("");
      throw new ConfigException(key + ": " + reason, e);
    } catch (RuntimeException e) {
      // A filter on a folder's name is evaluated before any row is read.
      String message = String.valueOf(e.getMessage());
      int complaint = message.indexOf(TextAsNumbers.COMPLAINT);
      throw complaint < 0 ? e : new ConfigException(message.substring(complaint), e);
    } catch (Exception e) {
      throw new IllegalStateException("Cannot analyze " + key, e);
    }
  }
}
