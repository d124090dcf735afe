/** The main job on made-up leases and a simulated provider. */
@NullMarked
package dev.warmq.jobs.demo;

import org.jspecify.annotations.NullMarked;
