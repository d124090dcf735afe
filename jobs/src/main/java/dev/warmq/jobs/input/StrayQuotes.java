package dev.warmq.jobs.input;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells a quoted value with line breaks from several rows that two stray quotes have joined. Many
 * programs write tab-separated files without quoting, so a quote in one may be just text.
 */
final class StrayQuotes {
  private final String delimiter;
  private final int width;
  private final int idColumn;

  StrayQuotes(char delimiter, List<String> header, String id) {
    this.delimiter = String.valueOf(delimiter);
    this.width = header.size();
    this.idColumn =
        IntStream.range(0, width)
            .filter(i -> Columns.same(header.get(i), id))
            .findFirst()
            .orElse(0);
  }

  /** Whether each line of the record would be a whole row if quotes were text. */
  boolean mayHaveJoinedRows(List<String> cells) {
    List<String[]> lines =
        String.join(delimiter, cells)
            .lines()
            .filter(line -> !line.isBlank())
            .map(line -> line.split(Pattern.quote(delimiter), -1))
            .toList();
    if (width < 2 || lines.size() < 2 || lines.stream().anyMatch(line -> line.length != width)) {
      return false;
    }
    // Prose has commas, so there the lines must also have ids like the first one's.
    String id = shape(lines.get(0)[idColumn]);
    return delimiter.equals("\t")
        || id.contains("0") && lines.stream().allMatch(line -> shape(line[idColumn]).equals(id));
  }

  private static String shape(String id) {
    return id.replaceAll("\\p{Alnum}*\\d\\p{Alnum}*", "0").replaceAll("\\p{L}+", "a");
  }
}
