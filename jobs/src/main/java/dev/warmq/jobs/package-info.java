/** The library entry point. Every package below this one is internal. */
@NullMarked
package dev.warmq.jobs;

import org.jspecify.annotations.NullMarked;
