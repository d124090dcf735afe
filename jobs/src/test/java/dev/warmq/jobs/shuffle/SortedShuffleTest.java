package dev.warmq.jobs.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.jobs.TestSpark;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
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
}
