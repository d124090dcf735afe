/** A prompt as a path of hashed segments. */
@NullMarked
package dev.warmq.client.request;

import org.jspecify.annotations.NullMarked;
