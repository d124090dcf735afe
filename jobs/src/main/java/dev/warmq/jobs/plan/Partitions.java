package dev.warmq.jobs.plan;

import java.io.Serializable;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionPruningRDD;
import scala.Function1;

/** Narrows an RDD to some of its partitions, so that no task runs for the others. */
final class Partitions {
  private Partitions() {}

  /** Keeps those from {@code from} up to, but without, {@code to}. */
  static <T> JavaRDD<T> slice(JavaRDD<T> all, int from, int to) {
    return all.wrapRDD(
        PartitionPruningRDD.create(
            all.rdd(),
            (Function1<Object, Object> & Serializable)
                index -> from <= (int) index && (int) index < to));
  }
}
