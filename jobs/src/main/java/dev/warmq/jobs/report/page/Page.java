package dev.warmq.jobs.report.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * A page: a heading, banners, headline figures, and cards in two columns. An empty text is left
 * out.
 */
public record Page(
    String title,
    String subtitle,
    String badge,
    List<Banner> banners,
    List<Tile> tiles,
    List<Card> cards) {

  /** Something that the reader must not miss. */
  public record Banner(Tone tone, String label, String text) {}

  /** A headline figure. */
  public record Tile(Tone tone, String label, String figure, String note) {}

  /** Charts and tables under one heading. */
  public record Card(String title, String note, boolean wide, List<Html> parts) {
    public static Card of(String title, String note, Html... parts) {
      return new Card(title, note, false, List.of(parts));
    }

    public Card widened() {
      return new Card(title, note, true, parts);
    }
  }

  /** The whole document. Its policy allows its own style sheet and nothing else. */
  public String html() {
    String style = Html.resource("page.css");
    return Html.render("page", Map.of("page", this, "style", style, "styleHash", sha256(style)))
        .markup();
  }

  private static String sha256(String text) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
