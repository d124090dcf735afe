package dev.warmq.client.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a prompt, at whose end a cached prefix can stop. Requests that share a segment should
 * share the object, which is then hashed and escaped once. Its arrays must not be changed.
 */
public final class Segment implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Region region;
  private final Role role;
  private final byte[] utf8;
  private final Hash digest;
  private transient volatile byte @Nullable [] escaped;
  private transient int mostTokens;

  /** For a segment whose digest is known already. */
  public Segment(Region region, Role role, byte[] utf8, Hash digest) {
    this.region = region;
    this.role = role;
    this.utf8 = utf8;
    this.digest = digest;
  }

  public static Segment of(Region region, Role role, byte[] utf8) {
    return new Segment(region, role, utf8, Hash.of(new byte[] {role.tag()}, utf8));
  }

  public static Segment of(Region region, Role role, String text) {
    return of(region, role, text.getBytes(UTF_8));
  }

  public Region region() {
    return region;
  }

  public Role role() {
    return role;
  }

  /** Covers the role and the text, which is all that a provider sees. */
  public Hash digest() {
    return digest;
  }

  public byte[] utf8() {
    return utf8;
  }

  /** The length in UTF-8 bytes. */
  public int size() {
    return utf8.length;
  }

  /** See {@link TokenBounds#most}. */
  public int mostTokens() {
    int known = mostTokens;
    if (known == 0) {
      known = (int) TokenBounds.most(utf8);
      mostTokens = known;
    }
    return known;
  }

  public String text() {
    return new String(utf8, UTF_8);
  }

  /** The text as the inside of a JSON string, for {@code JsonGenerator.writeRawUTF8String}. */
  public byte[] escaped() {
    byte[] known = escaped;
    if (known == null) {
      known = JsonStringEncoder.getInstance().quoteAsUTF8(text());
      escaped = known;
    }
    return known;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Segment segment && digest.equals(segment.digest);
  }

  @Override
  public int hashCode() {
    return digest.hashCode();
  }

  @Override
  public String toString() {
    return "%s %s (%d bytes)".formatted(region.key(), digest, size());
  }
}
