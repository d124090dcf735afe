package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.io.Serializable;
import java.util.function.Consumer;

/** One run's access to the journal, for its tasks. */
public record RunJournal(OutputFolder folder, String runId) implements Serializable {

  /**
   * Starts a task attempt's log.
   *
   * @throws ConfigException if this machine does not see the folder that the driver sees
   */
  public LogWriter open(int partition, long taskAttempt) throws IOException {
    String lastRun = Manifest.read(folder).lastRun();
    if (lastRun == null || lastRun.compareTo(runId) < 0) {
      throw new ConfigException(
          ("An executor does not see the driver's files in %s, so its answers would be lost."
                  + " On a cluster, put the output on HDFS, an object store or a shared mount.")
              .formatted(folder.location("")));
    }
    return new LogWriter(folder, Log.path(Log.newName(runId, partition, taskAttempt)));
  }

  /**
   * Gives what other attempts at a partition have logged in this run since the last compaction,
   * even if they are still writing.
   */
  public void earlier(int partition, Consumer<Attempt> consumer) throws IOException {
    String prefix = Log.namePrefix(runId, partition);
    for (Log log : Log.list(folder, name -> name.startsWith(prefix))) {
      try (AttemptReader attempts = log.open(folder, false)) {
        attempts.forEach(consumer::accept);
      }
    }
  }
}
