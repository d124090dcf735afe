package dev.warmq.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real launcher in a made-up checkout, with scripts for Maven and the JVM. */
@Timeout(60)
class LauncherTest {
  private static final String MAVEN =
      """
      #!/bin/sh
      for last; do :; done
      case $last in
        package) echo build >>"$STEPS"; echo noise; mkdir -p "$ROOT/jobs/target"
          echo $$ >"$ROOT/jobs/target/warmq.jar"; sleep 0.2; exit "${BUILD_EXIT:-0}" ;;
        *) echo spark >>"$STEPS"; mkdir -p "${last#*=}" ;;
      esac
      """;
  private static final String JAVA =
      """
      #!/bin/sh
      case $* in
        -version) echo "openjdk version \\"${VERSION:-17.0.1}\\"" >&2 ;;
        *DumpLoadedClassList*) echo train >>"$STEPS"; exit "${DEMO_EXIT:-0}" ;;
        *-Xshare:dump*) echo classes >archive ;;
        *) printf '%s\\n' "$@"; exit 3 ;;
      esac
      """;

  private record Ended(int exit, List<String> out, String err) {}

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private Path root;

  @BeforeEach
  void layOutACheckout() throws IOException {
    root = folder.resolve("my checkout");
    for (String module : List.of(".", "client", "jobs", "scripts/spark")) {
      write(root.resolve(module).resolve("pom.xml"), "");
      write(root.resolve(module).resolve("src/main/A.java"), "");
    }
    write(root.resolve("scripts/warmq"), Files.readString(Path.of("../scripts/warmq")));
    write(folder.resolve("bin/mvn"), MAVEN);
    write(folder.resolve("bin/java"), JAVA);
    Files.createSymbolicLink(folder.resolve("bin/warmq"), Path.of("../my checkout/scripts/warmq"));
    environment.put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
    environment.put("JAVA_HOME", folder.toString());
    environment.put("XDG_CACHE_HOME", folder.resolve("cache").toString());
    environment.put("ROOT", root.toString());
    environment.put("STEPS", folder.resolve("steps").toString());
  }

  @Test
  void launchesAtOnceBuildOnceAndPassEverythingThrough() throws Exception {
    environment.put("WARMQ_JAVA_OPTS", "-Xmx9g -XX:+UseG1GC");
    environment.put("WARMQ_CLASSPATH", "/extra/*");
    List<Process> launches = List.of(start("run", "a job.yaml"), start("run", "a job.yaml"));

    for (Process launch : launches) {
      Ended ended = finish(launch);
      assertThat(ended.exit).isEqualTo(3);
      assertThat(ended.out)
          .endsWith("run", "a job.yaml")
          .contains("-Xmx9g")
          .doesNotContain("noise", "-XX:+UseParallelGC")
          .anyMatch(option -> option.endsWith(":/extra/*"))
          .anyMatch(option -> option.startsWith("-XX:SharedArchiveFile="));
    }
    assertThat(steps()).containsExactly("build", "spark", "train");
  }

  @Test
  void buildsAgainOnlyAfterAnEditAndTrainsAgainForAnotherJdk() throws Exception {
    finish(start("--help"));
    assertThat(finish(start("--version")).err).isEmpty();
    Files.setLastModifiedTime(root.resolve("jobs/target/warmq.jar"), FileTime.fromMillis(0));
    finish(start("run"));
    environment.put("VERSION", "25");
    finish(start("run"));

    assertThat(steps()).containsExactly("build", "spark", "build", "train", "train");
  }

  @Test
  void neverRunsTheJarOfAFailedBuild() throws Exception {
    environment.put("BUILD_EXIT", "1");

    assertThat(finish(start("run")).exit).isEqualTo(1);
    assertThat(finish(start("run")).err).contains("the build failed");
  }

  @Test
  void goesOnWithoutAnArchiveAndDoesNotTryAgain() throws Exception {
    environment.put("DEMO_EXIT", "1");
    finish(start("run"));

    assertThat(finish(start("run")).out).endsWith("run").noneMatch(o -> o.contains("Archive"));
    assertThat(steps()).containsOnlyOnce("train");
  }

  @Test
  void takesOverTheLockOfADeadLaunch() throws Exception {
    Process dead = new ProcessBuilder("true").start();
    dead.waitFor();
    Path state = Files.createDirectories(root.resolve("target/launcher"));
    Files.createSymbolicLink(state.resolve("lock"), Path.of(Long.toString(dead.pid())));

    assertThat(finish(start("run")).exit).isEqualTo(3);
  }

  @Test
  void aSignalEndsTheBuildAndFreesTheLock() throws Exception {
    write(folder.resolve("bin/mvn"), "#!/bin/sh\necho $$\nexec sleep 50\n");
    Process launch = start("run");
    long build = Long.parseLong(launch.errorReader().lines().skip(1).findFirst().orElseThrow());
    launch.toHandle().destroy();

    assertThat(launch.waitFor()).isEqualTo(4);
    assertThat(ProcessHandle.of(build)).isEmpty();
    assertThat(Files.isSymbolicLink(root.resolve("target/launcher/lock"))).isFalse();
  }

  @Test
  void saysWhenTheJdkIsTooOld() throws Exception {
    environment.put("VERSION", "1.8.0_402");

    assertThat(finish(start("run")).err).contains("1.8.0_402", "JDK 17 or later");
  }

  private Process start(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(folder.resolve("bin/warmq").toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().putAll(environment);
    return builder.start();
  }

  private static Ended finish(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Ended(process.waitFor(), out.lines().toList(), err);
  }

  private List<String> steps() throws IOException {
    return Files.readAllLines(folder.resolve("steps"));
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
