package dev.warmq.client.provider;

/** How soon the provider promises to answer, which sets the discount. */
public enum Tier {
  STANDARD,
  FLEX,
  BATCH
}
