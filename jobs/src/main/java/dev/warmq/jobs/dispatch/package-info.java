/** The one Spark action that makes calls. Its only product is the journal. */
@NullMarked
package dev.warmq.jobs.dispatch;

import org.jspecify.annotations.NullMarked;
