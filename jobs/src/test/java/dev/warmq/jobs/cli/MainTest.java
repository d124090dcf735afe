package dev.warmq.jobs.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class MainTest {
  @Test
  void anUnexpectedErrorExitsOneWithItsStackTrace() {
    Callable<Integer> broken =
        () -> {
          throw new IllegalStateException("a bug");
        };
    StringWriter err = new StringWriter();
    CommandLine main = Main.commandLine();
    main.addSubcommand("broken", CommandSpec.wrapWithoutInspection(broken));

    assertThat(main.setErr(new PrintWriter(err, true)).execute("broken")).isOne();
    assertThat(err.toString()).contains("a bug", "\tat ", "Answers bought so far are kept");
  }
}
