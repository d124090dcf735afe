package dev.warmq.jobs.advice;

import dev.warmq.client.request.Region;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A row without its text: the hash and size of each value that the prompt inserts, and of each
 * segment of its lists. One object reads row after row in place.
 */
final class Digest {
  /** The regions that a row fills from a list. */
  static final List<Region> LISTS = List.of(Region.TOOLS, Region.HISTORY, Region.CHUNKS);

  /** A hash and a size. */
  static final int PIECE_BYTES = Long.BYTES + Integer.BYTES;

  // A value starts with a byte of these flags. It has one piece, or one for each spelling.
  static final int PRESENT = 1;
  static final int SPELLINGS_DIFFER = 2;
  static final int ID_OR_TIME = 4;

  /** How a value's whitespace is treated. */
  enum Spelling {
    AS_STORED,
    NORMALIZED,
    /** Normalized, and with each run of whitespace as one blank. */
    COLLAPSED
  }

  static final int SPELLINGS = Spelling.values().length;

  private final int[] valuesAt;
  private final int[] listsAt = new int[LISTS.size()];
  private ByteBuffer bytes = ByteBuffer.allocate(0);

  Digest(int columns) {
    valuesAt = new int[columns];
  }

  Digest read(byte[] encoded) {
    bytes = ByteBuffer.wrap(encoded);
    int at = 0;
    for (int column = 0; column < valuesAt.length; column++) {
      valuesAt[column] = at;
      int pieces = has(column, SPELLINGS_DIFFER) ? SPELLINGS : has(column, PRESENT) ? 1 : 0;
      at += 1 + pieces * PIECE_BYTES;
    }
    for (int list = 0; list < listsAt.length; list++) {
      listsAt[list] = at;
      at += Short.BYTES + length(list) * PIECE_BYTES;
    }
    return this;
  }

  boolean has(int column, int flag) {
    return (bytes.get(valuesAt[column]) & flag) != 0;
  }

  /** Zero for a null, as is its size. */
  long hash(int column, Spelling spelling) {
    return has(column, PRESENT) ? bytes.getLong(valueAt(column, spelling)) : 0;
  }

  int size(int column, Spelling spelling) {
    return has(column, PRESENT) ? bytes.getInt(valueAt(column, spelling) + Long.BYTES) : 0;
  }

  int length(int list) {
    return bytes.getShort(listsAt[list]);
  }

  long itemHash(int list, int item) {
    return bytes.getLong(itemAt(list, item));
  }

  int itemSize(int list, int item) {
    return bytes.getInt(itemAt(list, item) + Long.BYTES);
  }

  private int valueAt(int column, Spelling spelling) {
    int piece = has(column, SPELLINGS_DIFFER) ? spelling.ordinal() : 0;
    return valuesAt[column] + 1 + piece * PIECE_BYTES;
  }

  private int itemAt(int list, int item) {
    return listsAt[list] + Short.BYTES + item * PIECE_BYTES;
  }
}
