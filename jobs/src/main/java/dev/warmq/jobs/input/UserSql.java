package dev.warmq.jobs.input;

import dev.warmq.client.config.ConfigException;
import java.util.concurrent.Callable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Reports Spark's objections to SQL from the job file as bad input. */
final class UserSql {
  private UserSql() {}

  static Dataset<Row> analyze(String key, Callable<Dataset<Row>> query) {
    try {
      return query.call();
    } catch (AnalysisException e) {
      String reason = e.getSimpleMessage().strip().lines().findFirst().orElse("");
      throw new ConfigException(key + ": " + reason, e);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException("Cannot analyze " + key, e);
    }
  }
}
