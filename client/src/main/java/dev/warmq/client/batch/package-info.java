/** Buys answers through the batch APIs of providers, at most once each. */
@NullMarked
package dev.warmq.client.batch;

import org.jspecify.annotations.NullMarked;
