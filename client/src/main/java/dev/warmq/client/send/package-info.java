/** Makes the calls and logs each attempt. */
@NullMarked
package dev.warmq.client.send;

import org.jspecify.annotations.NullMarked;
