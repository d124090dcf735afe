package dev.warmq.jobs.cli;

import dev.warmq.client.limit.Stop;
import dev.warmq.jobs.report.Monitor;
import dev.warmq.jobs.run.Controls;
import dev.warmq.jobs.run.Exit;
import java.io.Console;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;

/** The process's own streams and signals. */
final class Terminal {
  private Terminal() {}

  /**
   * Controls that print to stderr and stop on SIGTERM or Ctrl-C. The JVM's own handling would end
   * Spark under the calls in flight.
   */
  static Controls controls() {
    Controls controls = new Controls(new Monitor.Display(System.err, isInteractive()));
    AtomicBoolean interrupted = new AtomicBoolean();
    on("TERM", () -> stop(controls, "SIGTERM", ""));
    on(
        "INT",
        () -> {
          if (interrupted.getAndSet(true)) {
            Runtime.getRuntime().halt(Exit.STOPPED.code());
          }
          stop(controls, "Ctrl-C", " Press it again to abandon them.");
        });
    return controls;
  }

  /** A Hadoop path as a person would type it. */
  static String path(String location) {
    return location.replaceFirst("^file:(//)?", "");
  }

  private static void stop(Controls controls, String signal, String more) {
    controls.stop(new Stop(Stop.Reason.REQUESTED, "Stopped by " + signal + "."));
    controls.say(signal + ": finishing the calls in flight." + more);
  }

  private static boolean isInteractive() {
    Console console = System.console();
    if (console == null || Runtime.version().feature() < 22) {
      return console != null;
    }
    try {
      // From 22 on there may be a console without a terminal.
      return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  // The JDK exports its signal API on purpose, but the compiler cannot be told not to warn of it.
  private static void on(String signal, Runnable action) {
    try {
      Class<?> signals = Class.forName("sun.misc.Signal");
      Class<?> handlers = Class.forName("sun.misc.SignalHandler");
      Object handler =
          Proxy.newProxyInstance(
              Terminal.class.getClassLoader(),
              new Class<?>[] {handlers},
              (proxy, method, arguments) -> {
                action.run();
                return null;
              });
      signals
          .getMethod("handle", signals, handlers)
          .invoke(null, signals.getConstructor(String.class).newInstance(signal), handler);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot handle SIG" + signal, e);
    }
  }
}
