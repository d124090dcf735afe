package dev.warmq.jobs.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.compare.Answers.Grade;
import dev.warmq.jobs.output.ResultRow.Status;
import java.nio.ByteBuffer;

/**
 * What one provider made of one row, without the text.
 *
 * @param answer the digest of a valid answer
 * @param reused whether an earlier run bought that answer
 * @param promptBytes negative unless this row stands for a finished request
 * @param cause why a failed row failed
 */
record Mark(
    int provider,
    Status status,
    Hash answer,
    Grade grade,
    boolean reused,
    long promptBytes,
    String cause) {
  private static final int FIXED_BYTES = Integer.BYTES + 1 + Hash.BYTES + 1 + 1 + Long.BYTES;

  static Mark decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return new Mark(
        in.getInt(),
        Status.values()[in.get()],
        Hash.read(in),
        Grade.values()[in.get()],
        in.get() == 1,
        in.getLong(),
        UTF_8.decode(in).toString());
  }

  byte[] encode() {
    byte[] tail = cause.getBytes(UTF_8);
    ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + tail.length);
    answer.write(out.putInt(provider).put((byte) status.ordinal()));
    out.put((byte) grade.ordinal()).put((byte) (reused ? 1 : 0));
    return out.putLong(promptBytes).put(tail).array();
  }
}
