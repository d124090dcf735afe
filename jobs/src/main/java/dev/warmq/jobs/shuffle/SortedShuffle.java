package dev.warmq.jobs.shuffle;

import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.rdd.ShuffledRDD;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * Shuffles byte keys and values, and sorts each partition by unsigned key bytes, spilling to disk
 * as needed. Equal keys arrive in any order.
 */
public final class SortedShuffle {
  static final ClassTag<byte[]> BYTES = ClassTag$.MODULE$.apply(byte[].class);

  private static final int LARGEST_RUN_BYTES = 64 << 20;

  /** Spark does not know of a task's sort buffer, so many must fit in the heap that it leaves. */
  private static final int RUNS_PER_HEAP = 32;

  private SortedShuffle() {}

  /** Chooses a partition from the key alone. */
  @FunctionalInterface
  public interface Router extends Serializable {
    int partitionOf(byte[] key);
  }

  public static JavaPairRDD<byte[], byte[]> of(
      JavaPairRDD<byte[], byte[]> pairs, int partitions, Router router) {
    ShuffledRDD<byte[], byte[], byte[]> shuffled =
        new ShuffledRDD<>(
            pairs.rdd(), new RoutingPartitioner(partitions, router), BYTES, BYTES, BYTES);
    shuffled.setSerializer(new BytesSerializer());
    return JavaPairRDD.fromRDD(shuffled, BYTES, BYTES)
        .mapPartitionsToPair(records -> new MergeSort(records, runBytes()), true);
  }

  /**
   * For keys that start with a hash, or any four evenly spread bytes. Keys that start alike meet in
   * one partition, and the partitions are in key order too.
   */
  public static JavaPairRDD<byte[], byte[]> byLeadingHash(
      JavaPairRDD<byte[], byte[]> pairs, int partitions) {
    return of(pairs, partitions, key -> partitionOfLeadingHash(key, partitions));
  }

  /** Where {@link #byLeadingHash} sends a key. */
  public static int partitionOfLeadingHash(byte[] key, int partitions) {
    return (int) (Integer.toUnsignedLong(ByteBuffer.wrap(key).getInt()) * partitions >>> 32);
  }

  private static int runBytes() {
    return (int) Math.min(LARGEST_RUN_BYTES, Runtime.getRuntime().maxMemory() / RUNS_PER_HEAP);
  }

  private static final class RoutingPartitioner extends Partitioner {
    private static final long serialVersionUID = 1L;

    private final int partitions;
    private final Router router;

    RoutingPartitioner(int partitions, Router router) {
      this.partitions = partitions;
      this.router = router;
    }

    @Override
    public int numPartitions() {
      return partitions;
    }

    @Override
    public int getPartition(Object key) {
      return router.partitionOf((byte[]) key);
    }
  }
}
