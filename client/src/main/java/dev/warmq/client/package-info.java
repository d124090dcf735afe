/** The library without Spark: {@link dev.warmq.client.WarmqClient}. */
@NullMarked
package dev.warmq.client;

import org.jspecify.annotations.NullMarked;
