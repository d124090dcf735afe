package dev.warmq.jobs.advice;

import dev.warmq.jobs.job.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A template parted into one placeholder, with the words or tags that label it, and the rest. */
record Cut(Template piece, Template rest) {
  private static final int LONGEST_LINE = 60;

  /** The short start of its line, or a heading or opening tag on the line above. */
  private static final Pattern LABEL =
      Pattern.compile("(?m)(^.{0,%1$d}[:>]\\n|^.{1,%1$d})?\\z".formatted(LONGEST_LINE));

  /** The short end of its line, and a closing tag on the line below. */
  private static final Pattern CLOSE =
      Pattern.compile("((</\\w+>|[^\\w\\s]{0,3})(\\n</\\w+>)?(\\n|\\z))?");

  static Cut of(Template template, String column) {
    int at = template.columns().indexOf(column);
    String before = template.literals().get(at);
    String after = template.literals().get(at + 1);
    int labelStart = labelStart(before);
    Matcher close = CLOSE.matcher(after);
    int closeEnd = close.lookingAt() ? close.end() : 0;
    List<String> literals = new ArrayList<>(template.literals());
    List<String> columns = new ArrayList<>(template.columns());
    literals.set(at, before.substring(0, labelStart) + after.substring(closeEnd));
    literals.remove(at + 1);
    columns.remove(at);
    return new Cut(
        new Template(
            List.of(before.substring(labelStart), after.substring(0, closeEnd)), List.of(column)),
        new Template(literals, columns));
  }

  /** Where, in the text before a placeholder, its label starts. */
  static int labelStart(String before) {
    Matcher label = LABEL.matcher(before);
    return label.find() ? label.start() : before.length();
  }
}
