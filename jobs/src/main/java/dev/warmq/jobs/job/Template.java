package dev.warmq.jobs.job;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Text with <code>{{column}}</code> placeholders, in which four opening braces stand for two.
 *
 * @param literals the text around the placeholders: one more than there are of those
 * @param columns what each placeholder names, in order
 */
public record Template(List<String> literals, List<String> columns) implements Serializable {
  private static final String OPEN = "{{";
  private static final String ESCAPED_OPEN = OPEN + OPEN;

  /** A Jinja, Django or Liquid statement or comment, without its opening brace. */
  private static final String FOREIGN_TAG =
      "(?:%[-+]?\\s*(?:end)?(?:if|elif|elsif|else|unless|for|set|assign|with|block|macro|include|extends|import|raw|comment)\\b[^{}]{0,500}%|#\\s[^{}]{0,500}\\s#)}";

  private static final Pattern BRACES =
      Pattern.compile(
          "\\{\\{\\{\\{|\\{\\{(?!\\{)(?:([^{}\\n]*+)}}|(?<escaped>%1$s))?|(?<foreign>\\{%1$s)"
              .formatted(FOREIGN_TAG));
  private static final Pattern NEEDS_ESCAPE = Pattern.compile("\\{\\{|\\{(?=" + FOREIGN_TAG + ")");

  /**
   * Throws {@link IllegalArgumentException} for a placeholder that is empty or left open, and for
   * another template language's tag.
   */
  public static Template parse(String source) {
    List<String> literals = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    Matcher braces = BRACES.matcher(source);
    while (braces.find()) {
      String column = braces.group(1);
      if (braces.group().equals(ESCAPED_OPEN)) {
        braces.appendReplacement(literal, OPEN);
      } else if (braces.group("escaped") != null) {
        braces.appendReplacement(literal, "{${escaped}");
      } else if (braces.group("foreign") != null) {
        throw new IllegalArgumentException(
            ("'%.40s' is another template language's tag, and only {{column}} is filled in. Work"
                    + " the text out in a column, or double the tag's first brace to send it.")
                .formatted(braces.group().lines().findFirst().orElseThrow()));
      } else if (column == null || column.isBlank()) {
        String rest = source.substring(braces.start()).lines().findFirst().orElseThrow();
        throw new IllegalArgumentException(
            "'%.40s' is not a placeholder. Write {{column}}, or {{{{ for a literal {{."
                .formatted(rest));
      } else {
        braces.appendReplacement(literal, "");
        literals.add(literal.toString());
        literal.setLength(0);
        columns.add(column.strip());
      }
    }
    literals.add(braces.appendTail(literal).toString());
    return new Template(List.copyOf(literals), List.copyOf(columns));
  }

  /** The text that every row sends, without the values. */
  public String fixedText() {
    return String.join("", literals);
  }

  /** The template as a job file would hold it. */
  @Override
  public String toString() {
    StringBuilder source = new StringBuilder(escaped(literals.get(0)));
    for (int i = 0; i < columns.size(); i++) {
      source.append(OPEN).append(columns.get(i)).append("}}");
      source.append(escaped(literals.get(i + 1)));
    }
    return source.toString();
  }

  private static String escaped(String literal) {
    return NEEDS_ESCAPE.matcher(literal).replaceAll("$0$0");
  }
}
