package dev.warmq.client.call;

import java.io.Serializable;

/**
 * What all the attempts of one run at one provider have in common.
 *
 * @param provider the name of the provider file
 */
public record Origin(
    String runId, String provider, String model, String promptVersion, int maxOutputTokens)
    implements Serializable {}
