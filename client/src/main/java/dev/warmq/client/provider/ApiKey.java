package dev.warmq.client.provider;

import java.io.Serializable;

/** A secret that never prints itself. */
public record ApiKey(String secret) implements Serializable {
  /** For a server without keys. */
  public static final ApiKey NONE = new ApiKey("");

  private static final int DISTINCTIVE_LENGTH = 20;
  private static final String HIDDEN = "[api key]";

  /** Removes the secret from a provider's message, since some gateways echo it. */
  public String scrub(String text) {
    return secret.isEmpty() ? text : text.replace(secret, HIDDEN);
  }

  /** Whether it cannot turn up in an answer by chance, as a local server's "test" could. */
  public boolean isDistinctive() {
    return secret.length() >= DISTINCTIVE_LENGTH;
  }

  @Override
  public String toString() {
    return HIDDEN;
  }
}
