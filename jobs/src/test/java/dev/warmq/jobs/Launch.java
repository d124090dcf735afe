package dev.warmq.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts the shaded jar in processes of its own, on loopback. Closing it ends them all. */
public final class Launch implements AutoCloseable {
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";
  private static final String JAR = Path.of("target/warmq.jar").toAbsolutePath().toString();
  private static final String CLASS_PATH =
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
          .filter(entry -> !entry.endsWith("test-classes"))
          .collect(Collectors.joining(File.pathSeparator, JAR + File.pathSeparator, ""));
  private static final List<String> QUICK_JVM =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
  private static final String TWO_EXECUTORS = "local-cluster[2,1,1024]";
  private static final int LONGEST_MINUTES = 8;

  private final Path scratch;
  private final Map<String, String> settings = new HashMap<>();
  private final Map<String, String> environment = new HashMap<>();
  private final List<ProcessHandle> started = new CopyOnWriteArrayList<>();
  private List<String> wrapper = List.of();
  private Path sparkHome;

  /** A local Spark, from this JVM's class path. */
  public Launch(Path scratch) throws IOException {
    this.scratch = Files.createDirectories(scratch);
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    environment.put("SPARK_LOCAL_HOSTNAME", "127.0.0.1");
    environment.put("SPARK_LOCAL_DIRS", scratch.toString());
    set("spark.master", "local[2]").set("spark.ui.enabled", "false");
    set("spark.driver.host", "127.0.0.1").set("spark.driver.bindAddress", "127.0.0.1");
  }

  /** Two executor JVMs, from this JVM's class path. */
  public Launch onCluster() throws IOException {
    Files.createDirectories(scratch.resolve("spark/jars"));
    environment.put("SPARK_SCALA_VERSION", "2.12");
    return twoExecutors().set("spark.executor.extraClassPath", CLASS_PATH);
  }

  /** Two executor JVMs, through the {@code spark-submit} of an installed Spark. */
  public Launch submittedTo(Path installed) throws IOException {
    // Executors work under Spark's home, so they get a copy that can be thrown away.
    sparkHome = Files.createDirectories(scratch.resolve("spark"));
    for (String part : List.of("bin", "jars")) {
      Files.createSymbolicLink(sparkHome.resolve(part), installed.resolve(part));
    }
    return twoExecutors().set("spark.driver.extraJavaOptions", String.join(" ", QUICK_JVM));
  }

  /** Gives each executor a loopback address of its own, since Spark speculates on another host. */
  public Launch onSeparateHosts() throws IOException {
    String script =
        """
        #!/usr/bin/env bash
        args=("$@")
        for i in "${!args[@]}"; do
          case ${args[i]} in
            --executor-id) id=${args[i + 1]} ;;
            --hostname) args[i + 1]=127.0.0.$((id + 2)) ;;
          esac
        done
        exec '%s' "${args[@]}"
        """;
    Path java = Files.createDirectories(scratch.resolve("jdk/bin")).resolve("java");
    assertThat(Files.writeString(java, script.formatted(JAVA)).toFile().setExecutable(true))
        .isTrue();
    return environment("JAVA_HOME", scratch.resolve("jdk").toString());
  }

  /** An orphan that has ended may stay in the process table, without a command. */
  public static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }

  /** Tests that a shell ran in the background would hand down its deafness to Ctrl-C. */
  public Launch inTheForeground() {
    wrapper = List.of("env", "--default-signal=INT");
    return this;
  }

  public Launch set(String sparkSetting, String value) {
    settings.put(sparkSetting, value);
    return this;
  }

  public Launch environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Running start(Object... arguments) throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(sparkHome == null ? java() : sparkSubmit());
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    Path output = Files.createTempFile(scratch, "output", ".txt");
    ProcessBuilder builder = new ProcessBuilder(command).directory(scratch.toFile());
    builder.environment().putAll(environment);
    Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    started.add(process.toHandle());
    return new Running(process, output);
  }

  @Override
  public void close() throws InterruptedException {
    List<ProcessHandle> all =
        started.stream()
            .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
            .toList();
    all.forEach(ProcessHandle::destroyForcibly);
    Gate.until(() -> all.stream().noneMatch(Launch::isRunning));
  }

  /** A driver. */
  public final class Running {
    private final Process process;
    private final Path output;

    private Running(Process process, Path output) {
      this.process = process;
      this.output = output;
    }

    public Process process() {
      return process;
    }

    public List<ProcessHandle> executors() {
      List<ProcessHandle> children = process.children().filter(Launch::isRunning).toList();
      // They would be out of reach once their driver has been killed.
      started.addAll(children);
      return children;
    }

    /** Sends a signal such as {@code INT}, for which Java has no call. */
    public void signal(String name) throws IOException, InterruptedException {
      String kill = "kill -%s %d".formatted(name, process.pid());
      assertThat(new ProcessBuilder("sh", "-c", kill).start().waitFor()).isZero();
    }

    public int exit() throws InterruptedException {
      assertThat(process.waitFor(LONGEST_MINUTES, TimeUnit.MINUTES)).as(this::output).isTrue();
      return process.exitValue();
    }

    /** Waits for it to end with this code, and returns its output. */
    public String assertExit(int code) throws InterruptedException {
      assertThat(exit()).as(this::output).isEqualTo(code);
      return output();
    }

    /** Both streams, so far. */
    public String output() {
      try {
        return Files.readString(output);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private Launch twoExecutors() {
    environment.put("SPARK_HOME", scratch.resolve("spark").toString());
    return set("spark.master", TWO_EXECUTORS)
        .set("spark.executor.extraJavaOptions", String.join(" ", QUICK_JVM))
        .set("spark.cores.max", "2")
        .set("spark.scheduler.minRegisteredResourcesRatio", "1")
        .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "5min");
  }

  private List<String> java() {
    List<String> command = new ArrayList<>();
    command.add(JAVA);
    command.addAll(QUICK_JVM);
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("--add-opens"))
        .forEach(command::add);
    settings.forEach((name, value) -> command.add("-D" + name + "=" + value));
    command.addAll(List.of("-Xmx2g", "-cp", CLASS_PATH, "dev.warmq.jobs.cli.Main"));
    return command;
  }

  private List<String> sparkSubmit() {
    List<String> command = new ArrayList<>();
    command.add(sparkHome.resolve("bin/spark-submit").toString());
    command.addAll(List.of("--master", TWO_EXECUTORS));
    settings.forEach((name, value) -> command.addAll(List.of("--conf", name + "=" + value)));
    command.add(JAR);
    return command;
  }
}
