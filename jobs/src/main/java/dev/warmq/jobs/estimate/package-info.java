/** What a plan should cost, before anything is sent. */
@NullMarked
package dev.warmq.jobs.estimate;

import org.jspecify.annotations.NullMarked;
