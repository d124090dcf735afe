package dev.warmq.client.provider;

import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A secret that never prints itself. */
public final class ApiKey implements Serializable {
  /** For a server without keys. */
  public static final ApiKey NONE = new ApiKey("");

  private static final long serialVersionUID = 1L;
  private static final int DISTINCTIVE_LENGTH = 20;
  private static final String HIDDEN = "[api key]";

  private final String secret;
  private transient volatile @Nullable Pattern spellings;

  public ApiKey(String secret) {
    this.secret = secret;
  }

  public String secret() {
    return secret;
  }

  /** Removes the secret from a provider's message, since some gateways echo it. */
  public String scrub(String text) {
    if (secret.isEmpty()) {
      return text;
    }
    Pattern known = spellings;
    if (known == null) {
      known = KeySpellings.of(secret, isDistinctive());
      spellings = known;
    }
    return known.matcher(text).replaceAll(HIDDEN);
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
