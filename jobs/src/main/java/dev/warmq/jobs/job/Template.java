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
  private static final Pattern BRACES =
      Pattern.compile("\\{\\{\\{\\{|\\{\\{(?!\\{)(?:([^{}\\n]*+)}})?");

  /** Throws {@link IllegalArgumentException} for a placeholder that is empty or left open. */
  public static Template parse(String source) {
    List<String> literals = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    StringBuilder literal = new StringBuilder();
    Matcher braces = BRACES.matcher(source);
    while (braces.find()) {
      String column = braces.group(1);
      if (braces.group().equals(ESCAPED_OPEN)) {
        braces.appendReplacement(literal, OPEN);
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
    StringBuilder source = new StringBuilder(literals.get(0).replace(OPEN, ESCAPED_OPEN));
    for (int i = 0; i < columns.size(); i++) {
      source.append(OPEN).append(columns.get(i)).append("}}");
      source.append(literals.get(i + 1).replace(OPEN, ESCAPED_OPEN));
    }
    return source.toString();
  }
}
