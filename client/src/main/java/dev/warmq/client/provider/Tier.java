package dev.warmq.client.provider;

import java.util.Locale;

/** How soon the provider promises to answer, which sets the discount. */
public enum Tier {
  STANDARD,
  FLEX,
  BATCH;

  /** The value of {@code tier} in a provider file. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
