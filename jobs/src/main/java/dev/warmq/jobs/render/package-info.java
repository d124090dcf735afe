/** Turns a row into its prompt, one way on every machine. */
@NullMarked
package dev.warmq.jobs.render;

import org.jspecify.annotations.NullMarked;
