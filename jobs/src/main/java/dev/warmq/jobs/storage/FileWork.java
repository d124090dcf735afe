package dev.warmq.jobs.storage;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Spreads work on files over the cluster, unless it is quicker done than scheduled. */
public final class FileWork {
  private static final long DRIVER_BYTES = 4 << 20;

  /** May run more than once for one item, so what it writes needs a name of its own each time. */
  @FunctionalInterface
  public interface Step<T, R extends Serializable> extends Serializable {
    R apply(T item) throws IOException;
  }

  private FileWork() {}

  /** One result for each item, in order. {@code bytes} is the size of all that they read. */
  public static <T extends Serializable, R extends Serializable> List<R> map(
      JavaSparkContext spark, List<T> items, long bytes, Step<T, R> step) throws IOException {
    List<R> results = new ArrayList<>();
    if (bytes <= DRIVER_BYTES) {
      try {
        for (T item : items) {
          results.add(step.apply(item));
        }
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    } else {
      results.addAll(collect(spread(spark, items).map(step::apply)));
    }
    return results;
  }

  /** One partition for each item. The items travel in the closure, since Kryo refuses records. */
  public static <T extends Serializable> JavaRDD<T> spread(JavaSparkContext spark, List<T> items) {
    if (items.isEmpty()) {
      return spark.emptyRDD();
    }
    List<T> shipped = List.copyOf(items);
    List<Integer> indexes = IntStream.range(0, items.size()).boxed().toList();
    return spark.parallelize(indexes, items.size()).map(index -> shipped.get(index));
  }

  /** Collects values that Kryo would refuse. */
  public static <R extends Serializable> List<R> collect(JavaRDD<R> values) {
    return values.map(SerializationUtils::serialize).collect().stream()
        .map(bytes -> SerializationUtils.<R>deserialize(bytes))
        .toList();
  }
}
