package dev.warmq.client.request;

import java.util.Arrays;

/** How many tokens any usual tokenizer makes of a text, judged by the kinds of its bytes. */
public final class TokenBounds {
  /** What {@link #most} comes to for English, which tokenizers cut every 2.8 to 4.5 bytes. */
  public static final double PROSE_TOKENS_A_BYTE = 0.46;

  /** No tokenizer averages more over text that {@link #fewest} counts. */
  public static final int MOST_BYTES_A_TOKEN = 10;

  // In hundredths of a token. Digits and signs may be a token each, and CJK two a character.
  private static final int SMALL_LETTER = 45;
  private static final int SPACE = 30;
  private static final int CAPITAL = 80;
  private static final int NOT_ASCII = 67;
  private static final int ANY_OTHER = 100;
  private static final byte[] WEIGHTS = weights();

  // Twice what the thriftiest tokenizers fit into one token.
  private static final int MOST_WORDS_A_TOKEN = 2;
  private static final int MOST_NOT_ASCII_BYTES_A_TOKEN = 24;

  private TokenBounds() {}

  /** A high estimate. Random letters and rare scripts can exceed it, up to a token a byte. */
  public static long most(byte[] utf8) {
    long hundredths = 0;
    for (byte unit : utf8) {
      hundredths += WEIGHTS[Byte.toUnsignedInt(unit)];
    }
    return (hundredths + 99) / 100;
  }

  /** A low estimate. It counts words, since long runs of blanks or dashes take few tokens. */
  public static long fewest(byte[] utf8) {
    long words = 0;
    long notAscii = 0;
    boolean inWord = false;
    for (byte unit : utf8) {
      boolean ofWord = unit > 0 && Character.isLetterOrDigit(unit);
      words += ofWord && !inWord ? 1 : 0;
      notAscii += unit < 0 ? 1 : 0;
      inWord = ofWord;
    }
    return Math.min(
        utf8.length / MOST_BYTES_A_TOKEN,
        words / MOST_WORDS_A_TOKEN + notAscii / MOST_NOT_ASCII_BYTES_A_TOKEN);
  }

  private static byte[] weights() {
    byte[] weights = new byte[256];
    Arrays.fill(weights, 0, 128, (byte) ANY_OTHER);
    Arrays.fill(weights, 128, 256, (byte) NOT_ASCII);
    Arrays.fill(weights, 'a', 'z' + 1, (byte) SMALL_LETTER);
    Arrays.fill(weights, 'A', 'Z' + 1, (byte) CAPITAL);
    weights[' '] = SPACE;
    return weights;
  }
}
