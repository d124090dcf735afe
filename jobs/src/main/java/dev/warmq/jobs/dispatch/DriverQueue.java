package dev.warmq.jobs.dispatch;

import dev.warmq.client.request.Request;
import dev.warmq.jobs.plan.Iterators;
import dev.warmq.jobs.plan.Queue;
import dev.warmq.jobs.plan.TreeStats;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import org.apache.commons.lang3.SerializationUtils;

/**
 * A queue as the driver reads it, one small partition at a time. Batches are sent from there: they
 * are few, and a task that waited for one would hold an executor for hours.
 */
public final class DriverQueue {
  private static final long PARTITION_BYTES = 8 << 20;
  private static final long BYTES_A_REQUEST = 200;

  private DriverQueue() {}

  public static int partitions(TreeStats tree) {
    long distinctBytes = tree.bytes() - tree.perfectCache(1, 0).readBytes();
    return (int) (1 + (distinctBytes + BYTES_A_REQUEST * tree.requests()) / PARTITION_BYTES);
  }

  public static Iterator<Request> of(Queue queue) {
    Iterator<byte[]> partitions =
        queue
            .requests()
            .glom()
            .map(requests -> SerializationUtils.serialize(new ArrayList<>(requests)))
            .toLocalIterator();
    Deque<Request> ahead = new ArrayDeque<>();
    return Iterators.generate(
        () -> {
          while (ahead.isEmpty() && partitions.hasNext()) {
            ahead.addAll(SerializationUtils.<ArrayList<Request>>deserialize(partitions.next()));
          }
          return ahead.poll();
        });
  }
}
