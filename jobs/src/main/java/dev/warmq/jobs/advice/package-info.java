/** Finds what keeps a prompt from caching, and prices the edits that would fix it. */
@NullMarked
package dev.warmq.jobs.advice;

import org.jspecify.annotations.NullMarked;
