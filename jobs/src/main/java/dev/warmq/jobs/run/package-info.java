/** A run from start to end: plan, dispatch, results and report. */
@NullMarked
package dev.warmq.jobs.run;

import org.jspecify.annotations.NullMarked;
