/** A provider's cache, limits and bill: as a model on the caller's clock, and as a server. */
@NullMarked
package dev.warmq.client.simulator;

import org.jspecify.annotations.NullMarked;
