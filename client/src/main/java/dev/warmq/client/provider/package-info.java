/** What a provider offers and charges. */
@NullMarked
package dev.warmq.client.provider;

import org.jspecify.annotations.NullMarked;
