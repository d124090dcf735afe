package dev.warmq.client.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HexFormat;

/** The first 128 bits of a SHA-256. Hashes sort as their bytes and their hex digits do. */
public record Hash(long high, long low) implements Comparable<Hash>, Serializable {
  public static final int BYTES = 16;

  /** Names the empty prefix, from which every path starts. */
  public static final Hash ROOT = new Hash(0, 0);

  private static final HexFormat HEX = HexFormat.of();
  private static final ThreadLocal<MessageDigest> SHA_256 = ThreadLocal.withInitial(Hash::sha256);

  /** Hashes the parts as if they were joined. */
  public static Hash of(byte[]... parts) {
    MessageDigest digest = SHA_256.get();
    for (byte[] part : parts) {
      digest.update(part);
    }
    return read(ByteBuffer.wrap(digest.digest()));
  }

  public static Hash read(ByteBuffer from) {
    return new Hash(from.getLong(), from.getLong());
  }

  public static Hash parse(String hex) {
    if (hex.length() != 2 * BYTES) {
      throw new IllegalArgumentException("Invalid hash: " + hex + "; need 32 hex digits");
    }
    return new Hash(
        HexFormat.fromHexDigitsToLong(hex, 0, BYTES),
        HexFormat.fromHexDigitsToLong(hex, BYTES, 2 * BYTES));
  }

  /** Names the prefix that extends this one by a segment with the given digest. */
  public Hash then(Hash digest) {
    return of(digest.write(write(ByteBuffer.allocate(2 * BYTES))).array());
  }

  /** Extends this one by each text in turn. */
  public Hash then(Collection<String> texts) {
    Hash chain = this;
    for (String text : texts) {
      chain = chain.then(of(text.getBytes(UTF_8)));
    }
    return chain;
  }

  public ByteBuffer write(ByteBuffer to) {
    return to.putLong(high).putLong(low);
  }

  public byte[] bytes() {
    return write(ByteBuffer.allocate(BYTES)).array();
  }

  @Override
  public int compareTo(Hash other) {
    int byHigh = Long.compareUnsigned(high, other.high);
    return byHigh != 0 ? byHigh : Long.compareUnsigned(low, other.low);
  }

  @Override
  public String toString() {
    return HEX.toHexDigits(high) + HEX.toHexDigits(low);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
