/** The command line. */
@NullMarked
package dev.warmq.jobs.cli;

import org.jspecify.annotations.NullMarked;
