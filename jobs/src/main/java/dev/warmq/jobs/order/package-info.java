/**
 * {@code order: shared}: each row's order of chunks and fields, chosen for long shared prefixes.
 */
@NullMarked
package dev.warmq.jobs.order;

import org.jspecify.annotations.NullMarked;
