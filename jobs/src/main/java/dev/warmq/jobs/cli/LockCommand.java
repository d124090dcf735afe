package dev.warmq.jobs.cli;

import dev.warmq.jobs.job.JobFile;
import dev.warmq.jobs.job.PromptSpec;
import dev.warmq.jobs.lock.Lock;
import dev.warmq.jobs.lock.LockCheck;
import dev.warmq.jobs.lock.LockFile;
import dev.warmq.jobs.run.Exit;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "lock",
    description = "Record or check the prompt's version, and the hash and size of each region.")
final class LockCommand implements Callable<Integer> {
  @Mixin private final JobArgument file = new JobArgument();

  @Option(
      names = "--check",
      description = "Exit 5 if the prefix changed without a new version. Needs no data or key.")
  private boolean check;

  @Override
  public Integer call() {
    PromptSpec prompt = JobFile.read(file.path()).prompt();
    LockFile lockFile = LockFile.beside(file.path());
    if (check) {
      LockCheck verdict = lockFile.check(prompt);
      System.out.println(verdict.describe());
      return (verdict.passed() ? Exit.DONE : Exit.CHECK_FAILED).code();
    }
    Lock lock = lockFile.write(prompt);
    System.out.println("Wrote " + lockFile.path() + " at version " + lock.version() + ".");
    for (Lock.Entry region : lock.regions()) {
      System.out.printf(
          "  %-8s %s  about %d tokens%n", region.region(), region.hash(), region.tokens());
    }
    return Exit.DONE.code();
  }
}
