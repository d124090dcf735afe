package dev.warmq.jobs.input;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.request.Region;
import dev.warmq.jobs.job.Input;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.Template;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that a job needs, and how they are found among those of an input. */
final class Columns {
  private static final int MOST_LISTED = 40;

  /** How Python, shells, ERB and others insert a value. The one group that matches is the name. */
  private static final Pattern FOREIGN_PLACEHOLDER =
      Pattern.compile(
          "(?<!\\{)\\{([^{}\\s][^{}\\n]*?)(?:![rsa]|:[^{}\\s]{1,8})?}|%\\((\\w+)\\)[sdrf]|\\$(\\w+)|<%=\\s*(\\w+)\\s*%>");

  /** Such a placeholder as it is written, and the setting that has it. */
  private record Slip(String written, String key) {}

  // Each column as the job spells it, with the setting that names it first.
  private final Map<String, String> needed = new LinkedHashMap<>();
  private final Set<String> inPrompt = new LinkedHashSet<>();
  private final Map<String, Slip> slips = new LinkedHashMap<>();
  private final List<String> carried;
  private final @Nullable String filter;

  Columns(Job job) {
    Input input = job.input();
    filter = input.filter();
    carry(input.id(), "input.id");
    input.keep().forEach(name -> carry(name, "input.keep"));
    String expected = input.expected();
    if (expected != null) {
      carry(expected, "input.expected");
    }
    carried = names();
    for (Region region : Region.values()) {
      String key = "prompt." + region.key();
      job.prompt().columns(region).stream()
          .filter(name -> !input.isTask(name))
          .forEach(name -> insert(name, key));
      job.prompt().templates(region).forEach(template -> findSlips(template, key));
    }
    for (Template question : input.tasks().values()) {
      question.columns().forEach(name -> insert(name, "input.tasks"));
      findSlips(question, "input.tasks");
    }
    // Whoever inserts a column elsewhere knows how to, and means the text.
    slips.keySet().removeIf(name -> input.isTask(name) || isAmong(name, inPrompt()));
  }

  /** The id, then the other carried columns, then those that only the prompt reads. */
  List<String> names() {
    return List.copyOf(needed.keySet());
  }

  /** The id, and then the others that go to the results. */
  List<String> carried() {
    return carried;
  }

  List<String> inPrompt() {
    return List.copyOf(inPrompt);
  }

  /**
   * The input's columns that must be read: those that the job names and its filter mentions.
   *
   * @param where what errors call the input
   */
  List<String> toRead(List<String> available, String where) {
    checkBraces(available);
    List<String> named = names().stream().map(name -> find(name, available, where)).toList();
    return available.stream()
        .filter(name -> named.contains(name) || inFilter(name))
        .distinct()
        .toList();
  }

  /** Python's {@code {column}} would send every row the same text, and all would count as ok. */
  void checkBraces(List<String> available) {
    slips.forEach(
        (name, slip) -> {
          if (isAmong(name, available)) {
            throw new ConfigException(
                ("%s has %s, which inserts nothing. Write {{%s}} to insert the column, "
                        + "or %s to send it as text.")
                    .formatted(
                        slip.key(),
                        slip.written(),
                        name,
                        slip.written().startsWith("{")
                            ? "{ " + name + " }"
                            : "put a blank after its first sign"));
          }
        });
  }

  long countIn(List<String> available) {
    return needed.keySet().stream().filter(name -> isAmong(name, available)).count();
  }

  boolean allIn(List<String> available) {
    return countIn(available) == needed.size();
  }

  /** The input's spelling of a needed column. */
  String find(String name, List<String> available, String where) {
    List<String> matches =
        available.contains(name)
            ? Collections.nCopies(Collections.frequency(available, name), name)
            : available.stream().filter(other -> same(other, name)).toList();
    if (matches.size() == 1) {
      return matches.get(0);
    } else if (matches.isEmpty()) {
      throw new ConfigException(
          "%s has no column '%s', which %s needs. Its columns are: %s."
              .formatted(where, name, needed.get(name), list(available)));
    }
    throw new ConfigException(
        "%s has %s columns named '%s', which %s needs. Rename all but one."
            .formatted(where, matches.size(), name, needed.get(name)));
  }

  /** Whether two names differ in letter case and surrounding blanks at most. */
  static boolean same(String one, String other) {
    return one.strip().equalsIgnoreCase(other.strip());
  }

  static boolean isAmong(String name, List<String> names) {
    for (String other : names) {
      if (same(other, name)) {
        return true;
      }
    }
    return false;
  }

  /** The name as SQL, in which dots and blanks have no meaning. */
  static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  static String list(Collection<String> names) {
    List<String> first =
        names.stream().limit(MOST_LISTED).map(name -> "%.60s".formatted(name)).toList();
    return String.join(", ", first) + (names.size() > MOST_LISTED ? ", ..." : "");
  }

  private void carry(String name, String key) {
    if (!isAmong(name, names())) {
      needed.put(name, key);
    }
  }

  private void insert(String name, String key) {
    needed.putIfAbsent(name, key);
    inPrompt.add(name);
  }

  private void findSlips(Template template, String key) {
    Matcher match = FOREIGN_PLACEHOLDER.matcher(template.fixedText());
    while (match.find()) {
      for (int group = 1; group <= match.groupCount(); group++) {
        if (match.group(group) != null) {
          slips.putIfAbsent(match.group(group), new Slip(match.group(), key));
        }
      }
    }
  }

  boolean inFilter(String name) {
    return filter != null
        && !name.isBlank()
        && Pattern.compile("(?iu)(?<![\\w'])" + Pattern.quote(name) + "(?![\\w'(])")
            .matcher(filter)
            .find();
  }
}
