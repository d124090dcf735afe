package dev.warmq.jobs.cli;

import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** The job file that a command is about. */
final class JobArgument {
  @Parameters(paramLabel = "JOB", description = "The job's YAML file.")
  private String path = "";

  Path path() {
    return Path.of(path);
  }
}
