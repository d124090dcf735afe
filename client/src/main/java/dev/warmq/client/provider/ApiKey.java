package dev.warmq.client.provider;

import java.io.Serializable;

/** A secret that never prints itself. */
public record ApiKey(String secret) implements Serializable {
  /** For a server without keys. */
  public static final ApiKey NONE = new ApiKey("");

  private static final String HIDDEN = "[api key]";

  /** Removes the secret from a provider's message, since some gateways echo it. */
  public String scrub(String text) {
    return secret.isEmpty() ? text : text.replace(secret, HIDDEN);
  }

  @Override
  public String toString() {
    return HIDDEN;
  }
}
