/** Decides which call goes next, as pure logic on the caller's clock. */
@NullMarked
package dev.warmq.client.schedule;

import org.jspecify.annotations.NullMarked;
