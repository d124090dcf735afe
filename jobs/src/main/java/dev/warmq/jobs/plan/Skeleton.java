package dev.warmq.jobs.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.request.Hash;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What is kept of a row after rendering, read in place: the hash of its id, the columns that go to
 * the results, and then either its encoded {@link Outline} or why it has none.
 */
record Skeleton(byte[] encoded) {
  private static final int FAILED_AT = Hash.BYTES;
  private static final int CARRIED_AT = FAILED_AT + 1;

  static Skeleton rendered(Hash id, byte[] carried, Outline outline) {
    return of(id, false, carried, outline.encode());
  }

  static Skeleton failed(Hash id, byte[] carried, String error) {
    return of(id, true, carried, error.getBytes(UTF_8));
  }

  private static Skeleton of(Hash id, boolean failed, byte[] carried, byte[] body) {
    ByteBuffer to = ByteBuffer.allocate(CARRIED_AT + Fields.sizeOf(carried) + body.length);
    id.write(to).put((byte) (failed ? 1 : 0));
    return new Skeleton(Fields.put(to, carried).put(body).array());
  }

  Hash id() {
    return Hash.read(ByteBuffer.wrap(encoded));
  }

  boolean hasFailed() {
    return encoded[FAILED_AT] != 0;
  }

  byte[] carried() {
    return Fields.getBytes(ByteBuffer.wrap(encoded).position(CARRIED_AT));
  }

  /** The encoded outline of a row that has not failed. */
  byte[] outline() {
    return Arrays.copyOfRange(encoded, bodyAt(), encoded.length);
  }

  PlannedRow toRow() {
    int at = bodyAt();
    return hasFailed()
        ? new PlannedRow(carried(), null, new String(encoded, at, encoded.length - at, UTF_8))
        : new PlannedRow(carried(), Hash.read(ByteBuffer.wrap(encoded).position(at)), null);
  }

  private int bodyAt() {
    return CARRIED_AT + Integer.BYTES + ByteBuffer.wrap(encoded).getInt(CARRIED_AT);
  }
}
