/** Records a prompt's prefix, and tells what changed since. */
@NullMarked
package dev.warmq.jobs.lock;

import org.jspecify.annotations.NullMarked;
