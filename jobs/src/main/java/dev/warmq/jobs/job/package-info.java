/** The job file, and the records that it is read into. */
@NullMarked
package dev.warmq.jobs.job;

import org.jspecify.annotations.NullMarked;
