/** Sorted shuffles of raw bytes. */
@NullMarked
package dev.warmq.jobs.shuffle;

import org.jspecify.annotations.NullMarked;
