package dev.warmq.jobs.shuffle;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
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
  private static final Pattern LOCAL_THREADS = Pattern.compile("local\\[\\s*(\\d+)");

  /**
   * Spark does not know of the sort buffers, so those of all tasks together get this part of the
   * heap. A buffer takes up to three times its content while it grows.
   */
  private static final int HEAP_OVER_BUFFERS = 12;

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
        .mapPartitionsToPair(
            records ->
                new MergeSort(
                    records,
                    runBytes(Runtime.getRuntime().maxMemory(), tasksAtOnce(SparkEnv.get().conf()))),
            true);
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

  static int runBytes(long heapBytes, int tasksAtOnce) {
    return (int) Math.min(LARGEST_RUN_BYTES, heapBytes / HEAP_OVER_BUFFERS / tasksAtOnce);
  }

  /** How many tasks may run in this JVM. */
  static int tasksAtOnce(SparkConf conf) {
    int processors = Runtime.getRuntime().availableProcessors();
    Matcher local = LOCAL_THREADS.matcher(conf.get("spark.master", ""));
    return local.lookingAt()
        ? Integer.parseInt(local.group(1))
        : conf.getInt("spark.executor.cores", processors);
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
