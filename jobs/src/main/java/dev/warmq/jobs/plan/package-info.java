/** From rows to the queue of requests still to buy, sorted by prefix path. */
@NullMarked
package dev.warmq.jobs.plan;

import org.jspecify.annotations.NullMarked;
