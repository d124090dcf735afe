package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import org.apache.spark.api.java.JavaRDD;

/**
 * The part of the input to which a plan is limited.
 *
 * @param requests the hash of each chosen request, settled or not
 * @param wholeInput for projections. Its tree is that of all distinct requests, settled or not, and
 *     before {@code order: shared} moves anything.
 */
public record Sample(JavaRDD<Hash> requests, PlanStats wholeInput) {}
