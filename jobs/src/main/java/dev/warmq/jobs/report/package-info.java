/** What a run cost and what went wrong: while it runs, and in the files that it leaves. */
@NullMarked
package dev.warmq.jobs.report;

import org.jspecify.annotations.NullMarked;
