package dev.warmq.jobs.journal;

import dev.warmq.jobs.storage.FileWork;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Turns logs into segments, and merges segments of like size.
 *
 * <p>It writes new files, replaces the manifest, and then deletes what the manifest has made
 * obsolete. A kill before the second step leaves files that nothing names, and a kill after it
 * leaves files that readers skip. The next compaction deletes both kinds.
 */
final class Compaction {
  private static final int MERGE_AT = 4;
  private static final long SMALLEST_TIER_BYTES = 64 << 10;
  private static final long FULL_BYTES = 16 << 20;
  private static final long BATCH_BYTES = MERGE_AT * FULL_BYTES;
  private static final Pattern SEGMENT_FILE = Pattern.compile("[-0-9a-f]{36}\\.parquet");

  private Compaction() {}

  static void run(
      JavaSparkContext spark, OutputFolder folder, RunLock lock, Manifest before, List<Log> logs)
      throws IOException {
    List<Batch> batches = new ArrayList<>(Batch.pack(logs, BATCH_BYTES));
    batches.addAll(merges(before.segments()));
    Manifest after = before;
    if (!batches.isEmpty()) {
      List<Source> read = batches.stream().flatMap(batch -> batch.sources().stream()).toList();
      List<Segment> segments = new ArrayList<>(before.segments());
      segments.removeAll(read);
      FileWork.map(spark, batches, Batch.bytes(read), batch -> SegmentWriter.write(folder, batch))
          .forEach(segments::addAll);
      List<String> absorbed = new ArrayList<>(before.absorbed());
      absorbed.retainAll(folder.names(Log.FOLDER));
      logs.forEach(log -> absorbed.add(log.name()));
      after =
          new Manifest(before.lastRun(), segments, absorbed, before.periods(), before.provenance());
      lock.requireHeld();
      after.write(folder);
    }
    sweep(folder, lock, after);
  }

  /** Each tier's files are {@link #MERGE_AT} times the last's, so a row is rewritten few times. */
  private static List<Batch> merges(List<Segment> segments) {
    return segments.stream()
        .filter(segment -> segment.bytes() < FULL_BYTES)
        .collect(Collectors.groupingBy(Compaction::tier, TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .filter(tier -> tier.size() >= MERGE_AT)
        .flatMap(tier -> Batch.pack(tier, BATCH_BYTES).stream())
        .filter(batch -> batch.sources().size() > 1)
        .toList();
  }

  private static int tier(Segment segment) {
    int tier = 0;
    for (long limit = SMALLEST_TIER_BYTES; segment.bytes() >= limit; limit *= MERGE_AT) {
      tier++;
    }
    return tier;
  }

  private static void sweep(OutputFolder folder, RunLock lock, Manifest manifest)
      throws IOException {
    for (String log : folder.names(Log.FOLDER)) {
      if (manifest.absorbed().contains(log)) {
        folder.delete(Log.path(log));
      }
    }
    Set<String> live =
        manifest.segments().stream()
            .map(segment -> segment.id() + Segment.SUFFIX)
            .collect(Collectors.toSet());
    for (String name : folder.names(Segment.FOLDER)) {
      if (SEGMENT_FILE.matcher(name).matches() && !live.contains(name)) {
        lock.requireHeld();
        folder.delete(Segment.FOLDER + "/" + name);
      }
    }
  }
}
