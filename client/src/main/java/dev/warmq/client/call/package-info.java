/** The record of each attempt at a request. */
@NullMarked
package dev.warmq.client.call;

import org.jspecify.annotations.NullMarked;
