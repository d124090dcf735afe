/** Strict reading of the YAML files that users write. */
@NullMarked
package dev.warmq.client.config;

import org.jspecify.annotations.NullMarked;
