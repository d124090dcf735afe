/** Opens a job's input and checks its columns. */
@NullMarked
package dev.warmq.jobs.input;

import org.jspecify.annotations.NullMarked;
