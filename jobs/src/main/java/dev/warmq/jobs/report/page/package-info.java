/** The parts of a self-contained HTML page without scripts: its frame, cards and charts. */
@NullMarked
package dev.warmq.jobs.report.page;

import org.jspecify.annotations.NullMarked;
