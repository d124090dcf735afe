package dev.warmq.jobs.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.jobs.TestSpark;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Tuple2;
import scala.reflect.ClassTag$;

class SortedShuffleTest {
  /** Above 200 partitions Spark takes another writer, which moves serialized records about. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 201})
  void sortsByUnsignedBytesAcrossPartitions(int partitions) {
    Random random = new Random(partitions);
    List<Tuple2<byte[], byte[]>> pairs = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      byte[] key = new byte[8 + random.nextInt(8)];
      byte[] value = new byte[i == 0 ? 100_000 : random.nextInt(4)];
      random.nextBytes(key);
      random.nextBytes(value);
      pairs.add(new Tuple2<>(key, value));
    }
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(TestSpark.session().sparkContext());

    List<Tuple2<byte[], byte[]>> sorted =
        SortedShuffle.byLeadingHash(spark.parallelizePairs(pairs, 2), partitions).collect();

    assertThat(sorted.stream().map(SortedShuffleTest::hex).toList())
        .isEqualTo(pairs.stream().map(SortedShuffleTest::hex).sorted().toList());
  }

  /** Keys of few distinct bytes repeat, extend each other and end in zeros. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2000, 1 << 20})
  void sortsSimilarKeysHoweverOftenItSpills(int runBytes) {
    Random random = new Random(runBytes);
    byte[] alphabet = {0, 0, 0, 0, 0, 0, 1, -1};
    List<Tuple2<byte[], byte[]>> pairs = new ArrayList<>();
    for (int i = 0; i < Math.min(5000, 50L * runBytes); i++) {
      byte[] key = new byte[random.nextInt(20)];
      for (int at = 0; at < key.length; at++) {
        key[at] = alphabet[random.nextInt(alphabet.length)];
      }
      pairs.add(new Tuple2<>(key, new byte[] {(byte) i, (byte) (i >> 8)}));
    }
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(TestSpark.session().sparkContext());

    List<Tuple2<byte[], byte[]>> sorted =
        spark.parallelize(pairs, 1).mapPartitions(all -> new MergeSort(all, runBytes)).collect();

    assertThat(sorted).map(Tuple2::_1).isSortedAccordingTo(Arrays::compareUnsigned);
    assertThat(sorted.stream().map(SortedShuffleTest::hex).sorted().toList())
        .isEqualTo(pairs.stream().map(SortedShuffleTest::hex).sorted().toList());
  }

  @Test
  void doesNotTakeACutRecordForTheEnd() {
    ByteArrayInputStream cut = new ByteArrayInputStream(new byte[] {0, 0, 0, 3, 1, 2});

    assertThatThrownBy(
            () ->
                new BytesSerializer()
                    .newInstance()
                    .deserializeStream(cut)
                    .readObject(ClassTag$.MODULE$.apply(byte[].class)))
        .isExactlyInstanceOf(IOException.class);
  }

  private static String hex(Tuple2<byte[], byte[]> pair) {
    return HexFormat.of().formatHex(pair._1()) + " " + HexFormat.of().formatHex(pair._2());
  }

  @Test
  void theBuffersOfManyTasksFitTheHeapTogether() {
    for (SparkConf conf :
        List.of(
            new SparkConf(false).setMaster("local[64]"),
            new SparkConf(false).setMaster("yarn").set("spark.executor.cores", "64"))) {
      long heap = 4L << 30;

      assertThat(64L * SortedShuffle.runBytes(heap, SortedShuffle.tasksAtOnce(conf)))
          .isBetween(heap / 16, heap / 10);
    }
  }
}
