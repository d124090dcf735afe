package dev.warmq.jobs.shuffle;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.spark.TaskContext;
import scala.Tuple2;

/**
 * Sorts a task's records in bounded memory. Spark's own sorter holds them as objects, which is
 * several times slower, and guesses their size from a sample, which overlooks rare huge values.
 */
final class MergeSort implements Iterator<Tuple2<byte[], byte[]>> {
  /** Only keys wait here, so that many runs of huge values take little memory. */
  private final PriorityQueue<Head> heads =
      new PriorityQueue<>((one, other) -> Arrays.compareUnsigned(one.key(), other.key()));

  private final TaskContext task = TaskContext.get();

  private record Head(byte[] key, Run run) {}

  /** Reads all of {@code records}, and spills each time that it holds {@code runBytes}. */
  MergeSort(Iterator<Tuple2<byte[], byte[]>> records, int runBytes) throws IOException {
    List<Run> runs = new ArrayList<>();
    SortBuffer buffer = new SortBuffer();
    while (records.hasNext()) {
      Tuple2<byte[], byte[]> record = records.next();
      if (buffer.bytes() + record._1().length + record._2().length > runBytes) {
        runs.add(new SpilledRun(buffer.sorted()));
        buffer.clear();
      }
      buffer.add(record._1(), record._2());
    }
    runs.add(buffer.sorted());
    runs.forEach(this::advance);
  }

  @Override
  public boolean hasNext() {
    task.killTaskIfInterrupted();
    return !heads.isEmpty();
  }

  @Override
  public Tuple2<byte[], byte[]> next() {
    Head least = heads.remove();
    byte[] value = least.run().value();
    advance(least.run());
    return new Tuple2<>(least.key(), value);
  }

  private void advance(Run run) {
    if (run.hasNext()) {
      heads.add(new Head(run.nextKey(), run));
    }
  }
}
