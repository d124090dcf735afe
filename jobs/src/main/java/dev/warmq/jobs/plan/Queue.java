package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import java.util.Set;
import org.apache.spark.api.java.JavaRDD;

/**
 * The requests to send, sorted by path within and across partitions. A partition is the same each
 * time it is computed, and neighbours in it share the segment objects of their common prefix.
 *
 * @param spanning names the longest prefix shared across each boundary between partitions
 */
public record Queue(JavaRDD<Request> requests, Set<Hash> spanning) {}
