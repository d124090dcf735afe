package dev.warmq.jobs.cli;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.run.Exit;
import dev.warmq.jobs.run.Run;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The entry point for the launcher and for {@code spark-submit}. */
@Command(
    name = "warmq",
    description = "LLM extraction over large tables, for the lowest bill a prompt cache allows.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    subcommands = {
      DemoCommand.class,
      PlanCommand.class,
      RunCommand.class,
      CompareCommand.class,
      LockCommand.class
    },
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:done",
      "1:an unexpected error",
      "2:the job, provider or input is wrong, and nothing was sent",
      "3:finished with failed rows",
      "4:stopped early; run it again to resume",
      "5:a lock check or a fatal alert failed"
    })
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    int code = commandLine().execute(args);
    // YARN takes a driver that exits by itself for failed, whatever its code, and runs it again.
    if (code != Exit.DONE.code()
        || !"cluster".equals(System.getProperty("spark.submit.deployMode"))) {
      System.exit(code);
    }
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(Main::explain);
  }

  private static int explain(Exception problem, CommandLine command, ParseResult parsed) {
    if (problem instanceof ConfigException || problem instanceof Run.Stopped) {
      command.getErr().println("warmq: " + problem.getMessage());
      return (problem instanceof ConfigException ? Exit.BAD_INPUT : Exit.STOPPED).code();
    }
    problem.printStackTrace(command.getErr());
    command.getErr().println("warmq: an unexpected error. Answers bought so far are kept.");
    return Exit.UNEXPECTED_ERROR.code();
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"warmq " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
