package dev.warmq.jobs.cli;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Starts Spark for a command. The launcher or {@code spark-submit} has chosen the master. */
final class SparkOptions {
  private static final Pattern LOCAL = Pattern.compile("local(?:\\[(\\d+|\\*)(\\s*,\\s*\\d+)?])?");

  @Option(names = "--verbose", description = "Show Spark's own log.")
  private boolean verbose;

  SparkSession start(String name) {
    return start(name, 1);
  }

  /** A task that sends calls mostly waits, so a local master gets a thread for each of them. */
  SparkSession start(String name, int dispatchers) {
    silence();
    SparkSession.Builder builder = SparkSession.builder();
    Matcher local = LOCAL.matcher(System.getProperty("spark.master", ""));
    if (local.matches() && threads(local.group(1)) < dispatchers) {
      builder.master("local[" + dispatchers + Objects.requireNonNullElse(local.group(2), "") + "]");
    }
    builder.appName("warmq " + name).config("spark.ui.showConsoleProgress", "false");
    SparkSession spark = builder.getOrCreate();
    // Under spark-submit 4, a new context brings Spark's default levels back.
    silence();
    return spark;
  }

  private void silence() {
    if (!verbose) {
      Configurator.setAllLevels(LogManager.ROOT_LOGGER_NAME, Level.OFF);
    }
  }

  private static int threads(@Nullable String count) {
    if (count == null) {
      return 1;
    }
    return count.equals("*") ? Runtime.getRuntime().availableProcessors() : Integer.parseInt(count);
  }
}
