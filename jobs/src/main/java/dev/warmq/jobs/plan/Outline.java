package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import java.io.Serializable;
import java.nio.ByteBuffer;

/**
 * All that planning needs to know of a request. The text stays in the input until the queue is
 * built.
 *
 * @param locator the first row that renders to this request
 * @param rows how many rows do
 * @param settled whether an earlier run has answered it or failed it for good
 * @param movable the start and end of each run of segments whose order is free
 * @param order for each segment of {@code path}, its index as rendered; empty if none has moved
 */
record Outline(
    Hash hash,
    long locator,
    long rows,
    boolean settled,
    PrefixPath path,
    int[] movable,
    int[] order)
    implements Serializable {

  static final int[] AS_RENDERED = {};

  private static final int LOCATOR_AT = Hash.BYTES;
  private static final int ROWS_AT = LOCATOR_AT + Long.BYTES;
  private static final int SETTLED_AT = ROWS_AT + Long.BYTES;

  static Outline decode(byte[] encoded) {
    ByteBuffer from = ByteBuffer.wrap(encoded);
    return new Outline(
        Hash.read(from),
        from.getLong(),
        from.getLong(),
        from.get() != 0,
        PrefixPath.read(from),
        Fields.getInts(from),
        Fields.getInts(from));
  }

  static Hash hashOf(byte[] encoded) {
    return Hash.read(ByteBuffer.wrap(encoded));
  }

  static long locatorOf(byte[] encoded) {
    return ByteBuffer.wrap(encoded).getLong(LOCATOR_AT);
  }

  static boolean isSettled(byte[] encoded) {
    return encoded[SETTLED_AT] != 0;
  }

  /** Completes, in place, the outline that stands for {@code rows} equal rows. */
  static void represent(byte[] encoded, long rows, boolean settled) {
    ByteBuffer.wrap(encoded).putLong(ROWS_AT, rows).put(SETTLED_AT, (byte) (settled ? 1 : 0));
  }

  byte[] encode() {
    ByteBuffer to =
        ByteBuffer.allocate(
            SETTLED_AT + 1 + path.encodedSize() + Fields.sizeOf(movable) + Fields.sizeOf(order));
    hash.write(to).putLong(locator).putLong(rows).put((byte) (settled ? 1 : 0));
    path.write(to);
    Fields.put(to, movable);
    return Fields.put(to, order).array();
  }

  Outline reordered(int[] newOrder) {
    return new Outline(hash, locator, rows, settled, path.permuted(newOrder), movable, newOrder);
  }

  byte[] sortKey() {
    return path.sortKey(hash);
  }
}
