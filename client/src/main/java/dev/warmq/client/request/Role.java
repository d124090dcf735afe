package dev.warmq.client.request;

/** Where a segment goes on the wire. Neighbours with one role are parts of one message. */
public enum Role {
  /** One tool, as canonical JSON with {@code description}, {@code name} and {@code parameters}. */
  TOOL('T'),
  /** The answer's JSON Schema, as canonical JSON. */
  SCHEMA('J'),
  SYSTEM('S'),
  USER('U'),
  ASSISTANT('A');

  // Part of every stored hash: changing one would buy all answers again.
  private final byte tag;

  Role(char tag) {
    this.tag = (byte) tag;
  }

  byte tag() {
    return tag;
  }
}
