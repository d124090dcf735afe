package dev.warmq.jobs.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.call.Attempt;
import java.nio.ByteBuffer;

/** An attempt as bytes for a shuffle. Nothing is stored in this form. */
public final class AttemptBytes {
  private AttemptBytes() {}

  public static byte[] encode(Attempt attempt) {
    FlatAttempt flat = FlatAttempt.of(attempt);
    int size = 0;
    for (Field field : Field.ALL) {
      if (flat.get(field) instanceof String text) {
        byte[] bytes = text.getBytes(UTF_8);
        flat.set(field, bytes);
        size += 1 + Integer.BYTES + bytes.length;
      } else if (flat.get(field) != null) {
        size += 1 + Long.BYTES;
      }
    }
    ByteBuffer out = ByteBuffer.allocate(size);
    for (Field field : Field.ALL) {
      if (flat.get(field) instanceof byte[] bytes) {
        out.put((byte) field.ordinal()).putInt(bytes.length).put(bytes);
      } else if (flat.get(field) instanceof Long number) {
        out.put((byte) field.ordinal()).putLong(number);
      }
    }
    return out.array();
  }

  public static Attempt decode(byte[] bytes) {
    FlatAttempt flat = new FlatAttempt();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    while (in.hasRemaining()) {
      Field field = Field.ALL.get(in.get());
      if (field.isNumber()) {
        flat.set(field, in.getLong());
      } else {
        int length = in.getInt();
        flat.set(field, new String(bytes, in.position(), length, UTF_8));
        in.position(in.position() + length);
      }
    }
    return flat.attempt();
  }
}
