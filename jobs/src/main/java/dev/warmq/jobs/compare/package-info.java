/** One job on several providers: what each cost, how fast it was, and how well it answered. */
@NullMarked
package dev.warmq.jobs.compare;

import org.jspecify.annotations.NullMarked;
