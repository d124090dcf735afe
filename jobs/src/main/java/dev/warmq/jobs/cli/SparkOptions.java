package dev.warmq.jobs.cli;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Option;

/** Starts Spark for a command. The launcher or {@code spark-submit} has chosen the master. */
final class SparkOptions {
  @Option(names = "--verbose", description = "Show Spark's own log.")
  private boolean verbose;

  SparkSession start(String name) {
    if (!verbose) {
      Configurator.setAllLevels(LogManager.ROOT_LOGGER_NAME, Level.OFF);
    }
    return SparkSession.builder()
        .appName("warmq " + name)
        .config("spark.ui.showConsoleProgress", "false")
        .getOrCreate();
  }
}
