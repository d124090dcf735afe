/** What {@code warmq plan} finds and shows. It sends nothing, locks nothing and writes nothing. */
@NullMarked
package dev.warmq.jobs.dryrun;

import org.jspecify.annotations.NullMarked;
