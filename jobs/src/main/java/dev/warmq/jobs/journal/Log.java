package dev.warmq.jobs.journal;

import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.OutputFolder.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What one task attempt wrote: a folder of numbered files. Where files cannot grow, the newest is a
 * folder of numbered pieces until they are joined.
 */
record Log(String name, long bytes) implements Source {
  static final String FOLDER = "journal/logs";
  static final String SUFFIX = ".jsonl";

  private static final Pattern NAME = Pattern.compile("[^_]+_(p\\d+_t\\d+|batch)_\\p{XDigit}+");

  static String newName(String runId, int partition, long taskAttempt) {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    return namePrefix(runId, partition) + "t" + taskAttempt + "_" + unique;
  }

  static String batchName(String runId, String batch) {
    return runId + "_batch_" + batch;
  }

  static boolean isOfBatch(String name, String batch) {
    return name.endsWith(batchName("", batch));
  }

  static String namePrefix(String runId, int partition) {
    return runId + "_p" + partition + "_";
  }

  static String path(String name) {
    return FOLDER + "/" + name;
  }

  /** The path of a file or piece, without its suffix. */
  static String numbered(String folder, int number) {
    return String.format(Locale.ROOT, "%s/%06d", folder, number);
  }

  static List<Log> list(OutputFolder folder, Predicate<String> wanted) throws IOException {
    List<Log> logs = new ArrayList<>();
    for (String name : folder.names(FOLDER)) {
      if (NAME.matcher(name).matches() && wanted.test(name)) {
        logs.add(new Log(name, folder.list(path(name)).stream().mapToLong(Entry::bytes).sum()));
      }
    }
    return logs;
  }

  @Override
  public Set<String> runs() {
    return Set.of(name.substring(0, name.indexOf('_')));
  }

  @Override
  public AttemptReader open(OutputFolder folder, boolean withText) throws IOException {
    return new LogReader(folder, path(name), withText);
  }
}
