package dev.warmq.jobs.plan;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;

/** Brings one summary of each partition to the driver, as bytes because Kryo refuses records. */
public final class Summaries {
  private Summaries() {}

  /** Runs a job. {@code summarize} gets a partition's index and its elements. */
  public static <T, S extends Serializable> List<S> collect(
      JavaRDD<T> elements, Class<S> type, Function2<Integer, Iterator<T>, S> summarize) {
    return elements
        .mapPartitionsWithIndex(
            (index, partition) -> List.of(write(summarize.call(index, partition))).iterator(),
            false)
        .collect()
        .stream()
        .map(bytes -> type.cast(read(bytes)))
        .toList();
  }

  private static byte[] write(Serializable summary) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(summary);
    }
    return bytes.toByteArray();
  }

  // A library's helper would look for our classes in Spark's class loader, which lacks them.
  private static Object read(byte[] bytes) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Cannot read a partition's summary", e);
    }
  }
}
