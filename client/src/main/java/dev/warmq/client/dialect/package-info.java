/** Wire formats. A dialect only encodes and decodes. */
@NullMarked
package dev.warmq.client.dialect;

import org.jspecify.annotations.NullMarked;
