/** One set of limits and one budget for every dispatcher of a run. */
@NullMarked
package dev.warmq.client.limit;

import org.jspecify.annotations.NullMarked;
