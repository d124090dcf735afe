package dev.warmq.jobs.input;

import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;

/** Passes text through, and counts each CR that no LF follows. */
final class CarriageReturns extends Reader {
  private final Reader text;
  private long lone;
  private boolean afterReturn;

  CarriageReturns(Reader text) {
    this.text = text;
  }

  static long loneIn(CharSequence text) {
    CarriageReturns counter = new CarriageReturns(Reader.nullReader());
    counter.count(text);
    return counter.lone;
  }

  long lone() {
    return lone;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int read = text.read(into, offset, length);
    count(CharBuffer.wrap(into, offset, Math.max(0, read)));
    return read;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private void count(CharSequence part) {
    for (int i = 0; i < part.length(); i++) {
      char next = part.charAt(i);
      if (next == '\r') {
        lone++;
      } else if (next == '\n' && afterReturn) {
        lone--;
      }
      afterReturn = next == '\r';
    }
  }
}
