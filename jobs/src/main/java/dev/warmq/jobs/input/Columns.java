package dev.warmq.jobs.input;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.request.Region;
import dev.warmq.jobs.job.Input;
import dev.warmq.jobs.job.Job;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that a job needs, and how they are found among those of an input. */
final class Columns {
  private static final int MOST_LISTED = 40;
  private static final Pattern SINGLE_BRACES = Pattern.compile("(?<!\\{)\\{([^{}\\s][^{}\\n]*+)}");

  // Each column as the job spells it, with the setting that names it first.
  private final Map<String, String> needed = new LinkedHashMap<>();
  // Each {name} that has one pair of braces, with its region.
  private final Map<String, String> inSingleBraces = new LinkedHashMap<>();
  private final int carried;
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
    carried = needed.size();
    for (Region region : Region.values()) {
      job.prompt().columns(region).stream()
          .filter(name -> !input.isTask(name))
          .forEach(name -> needed.putIfAbsent(name, "prompt." + region.key()));
      job.prompt().templates(region).stream()
          .flatMap(template -> SINGLE_BRACES.matcher(template.fixedText()).results())
          .forEach(match -> inSingleBraces.putIfAbsent(match.group(1), "prompt." + region.key()));
    }
    // Whoever inserts a column elsewhere knows how to, and means the braces.
    for (Region region : Region.values()) {
      job.prompt()
          .columns(region)
          .forEach(name -> inSingleBraces.keySet().removeIf(other -> same(other, name)));
    }
  }

  /** The id, then the other carried columns, then those that only the prompt reads. */
  List<String> names() {
    return List.copyOf(needed.keySet());
  }

  /** How many of {@link #names} go to the results. */
  int carried() {
    return carried;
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
    inSingleBraces.forEach(
        (name, key) -> {
          if (available.stream().anyMatch(column -> same(column, name))) {
            throw new ConfigException(
                ("%s has {%2$s}, which inserts nothing. Write {{%2$s}} to insert the column, "
                        + "or { %2$s } to send it as text.")
                    .formatted(key, name));
          }
        });
  }

  long countIn(List<String> available) {
    return needed.keySet().stream()
        .filter(name -> available.stream().anyMatch(other -> same(other, name)))
        .count();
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
    if (needed.keySet().stream().noneMatch(other -> same(other, name))) {
      needed.put(name, key);
    }
  }

  private boolean inFilter(String name) {
    return filter != null
        && !name.isBlank()
        && Pattern.compile("(?iu)(?<![\\w'])" + Pattern.quote(name) + "(?![\\w'(])")
            .matcher(filter)
            .find();
  }
}
