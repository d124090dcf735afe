/** The tables that users read: results and calls. */
@NullMarked
package dev.warmq.jobs.output;

import org.jspecify.annotations.NullMarked;
