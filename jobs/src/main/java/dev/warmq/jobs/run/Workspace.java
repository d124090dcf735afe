package dev.warmq.jobs.run;

import dev.warmq.client.limit.Stop;
import dev.warmq.jobs.journal.Journal;
import dev.warmq.jobs.output.Calls;
import dev.warmq.jobs.output.Tables;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** An output folder that this process holds, with whatever a killed run left there put in order. */
public record Workspace(Journal journal, RunLock lock) implements AutoCloseable {
  private static final String SIMULATED = "simulated";
  private static final int SILENT_SECONDS = 5;

  /** Where a job's real or simulated output lives. It writes nothing. */
  public static OutputFolder folder(SparkSession spark, String output, boolean simulated) {
    OutputFolder folder = OutputFolder.at(output, spark.sparkContext().hadoopConfiguration());
    return simulated ? folder.child(SIMULATED) : folder;
  }

  /** Needs no lock. Throws {@code ConfigException} if the folder has lost its journal. */
  public static Journal journalOf(SparkSession spark, OutputFolder folder) throws IOException {
    Journal journal = new Journal(JavaSparkContext.fromSparkContext(spark.sparkContext()), folder);
    OutputGuard.requireJournal(journal);
    return journal;
  }

  /** Throws {@code ConfigException} if another run holds the folder. */
  public static Workspace open(SparkSession spark, OutputFolder folder, Controls controls)
      throws IOException {
    RunLock lock = lock(folder, controls);
    try {
      lock.onLost(
          () -> controls.stop(new Stop(Stop.Reason.STORAGE, "the lease on the output was lost")));
      Tables.prepare(folder, lock);
      Journal journal = journalOf(spark, folder);
      journal.compact(lock);
      return new Workspace(journal, lock);
    } catch (Throwable e) {
      lock.close();
      throw e;
    }
  }

  private static RunLock lock(OutputFolder folder, Controls controls) {
    CompletableFuture<Void> notice =
        CompletableFuture.runAsync(
            () ->
                controls.say("Waiting for the lock on the output, which takes 30 s after a kill."),
            CompletableFuture.delayedExecutor(SILENT_SECONDS, TimeUnit.SECONDS));
    try {
      return folder.lock();
    } finally {
      notice.cancel(false);
    }
  }

  public OutputFolder folder() {
    return journal.folder();
  }

  /** Folds this run's logs into the journal, and brings {@code calls/} in step. */
  public void recordCalls() throws IOException {
    journal.compact(lock);
    Calls.update(journal, lock);
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
