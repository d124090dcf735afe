package dev.warmq.jobs.plan;

import dev.warmq.jobs.storage.FileWork;
import java.io.Serializable;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function2;

/** Brings one summary of each partition to the driver. */
public final class Summaries {
  private Summaries() {}

  /** Runs a job. {@code summarize} gets a partition's index and its elements. */
  public static <T, S extends Serializable> List<S> collect(
      JavaRDD<T> elements, Function2<Integer, Iterator<T>, S> summarize) {
    return FileWork.collect(
        elements.mapPartitionsWithIndex(
            (index, partition) ->
                Collections.singleton(summarize.call(index, partition)).iterator(),
            false));
  }
}
