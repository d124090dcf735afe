package dev.warmq.jobs.input;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.job.Source;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/**
 * How one CSV file is laid out, found by a strict pass over all of it. Spark's reader alone would
 * let an open quote swallow later rows, replace bytes it cannot decode, and name no line.
 *
 * @param titles the records above the header, as {@link #trimmed} gives them
 * @param lineEnd what ends a record, where a value holds a line break or the encoding is not UTF-8;
 *     null where the file can be split at any line end
 */
record CsvLayout(
    char delimiter,
    List<List<String>> titles,
    List<String> header,
    List<String> folderColumns,
    @Nullable String lineEnd) {
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
  private static final int MOST_TITLES = 20;
  private static final CsvFactory CSV = new CsvFactory();

  static {
    CSV.setStreamReadConstraints(
        StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build());
  }

  /** Throws {@link ConfigException} for a missing column or a malformed line. */
  static CsvLayout read(InputFiles input, FileStatus file, Source.Csv options, Columns needed)
      throws IOException {
    List<String> folderColumns = input.folderColumns(file);
    Character chosen = options.delimiter();
    List<String> likeliest = List.of();
    for (char delimiter : chosen == null ? DELIMITERS : List.of(chosen)) {
      try (Records records = new Records(input, file, options, delimiter)) {
        List<List<String>> titles = new ArrayList<>();
        while (titles.size() <= MOST_TITLES) {
          List<String> cells = records.nextIfWellFormed();
          if (cells == null) {
            break;
          }
          List<String> names = trimmed(cells);
          if (needed.allIn(columns(names, folderColumns))) {
            checkRows(
                records,
                cells,
                names.size(),
                options.quoteGiven()
                    ? null
                    : new StrayQuotes(delimiter, names, needed.carried().get(0)));
            return new CsvLayout(delimiter, titles, names, folderColumns, records.lineEnd());
          }
          if (needed.countIn(names) > needed.countIn(likeliest) || likeliest.isEmpty()) {
            likeliest = names;
          }
          titles.add(names);
        }
      }
    }
    String where = InputFiles.show(file.getPath());
    if (!likeliest.isEmpty()) {
      needed.toRead(columns(likeliest, folderColumns), where);
    }
    throw new ConfigException("%s has no header line that names its columns.".formatted(where));
  }

  List<String> columns() {
    return columns(header, folderColumns);
  }

  /** The cells without surrounding blanks, and without the empty ones at the end. */
  static List<String> trimmed(List<? extends @Nullable String> cells) {
    List<String> trimmed = new ArrayList<>();
    cells.forEach(cell -> trimmed.add(cell == null ? "" : cell.strip()));
    while (!trimmed.isEmpty() && trimmed.get(trimmed.size() - 1).isEmpty()) {
      trimmed.remove(trimmed.size() - 1);
    }
    return trimmed;
  }

  private static List<String> columns(List<String> header, List<String> folderColumns) {
    List<String> columns = new ArrayList<>(header);
    folderColumns.stream().filter(name -> !Columns.isAmong(name, header)).forEach(columns::add);
    return columns;
  }

  private static void checkRows(
      Records records, List<String> header, int named, @Nullable StrayQuotes stray)
      throws IOException {
    for (List<String> cells = records.next(); cells != null; cells = records.next()) {
      int filled = trimmed(cells).size();
      if (filled > header.size() || filled > 0 && cells.size() < named) {
        throw records.malformed(
            "it has %s values, but the header has %s".formatted(cells.size(), named));
      }
      if (stray != null && records.spansLines && stray.mayHaveJoinedRows(cells)) {
        throw new ConfigException(
            ("%s, line %s: a quote opens a value that runs over the next lines, which look like rows"
                    + " of their own. If they are, set input.csv.quote: none. If they are one value,"
                    + " set input.csv.quote: '\"'.")
                .formatted(records.where, records.line));
      }
    }
  }

  private static final class Records implements Closeable {
    private final String where;
    private final CarriageReturns text;
    private final JsonParser parser;
    private int line = 1;
    private long count;
    private long returnsInValues;
    private boolean splittable;
    private boolean spansLines;

    Records(InputFiles input, FileStatus file, Source.Csv options, char delimiter)
        throws IOException {
      where = InputFiles.show(file.getPath());
      Charset encoding = Charset.forName(options.encoding());
      splittable = encoding.equals(StandardCharsets.UTF_8);
      text = new CarriageReturns(input.openText(file, encoding));
      parser = CSV.createParser(text);
      CsvSchema schema = CsvSchema.emptySchema().withColumnSeparator(delimiter);
      schema =
          options.quote() == Source.Csv.NO_QUOTE
              ? schema.withoutQuoteChar()
              : schema.withQuoteChar(options.quote());
      parser.setSchema(
          options.escape() == options.quote() ? schema : schema.withEscapeChar(options.escape()));
    }

    @Nullable List<String> next() throws IOException {
      try {
        return parse();
      } catch (JsonProcessingException e) {
        throw malformed("a quote is not closed, or text follows its closing quote");
      }
    }

    /** Under the wrong delimiter, a good file looks malformed. */
    @Nullable List<String> nextIfWellFormed() throws IOException {
      try {
        return parse();
      } catch (JsonProcessingException e) {
        return null;
      }
    }

    /**
     * Left to itself, Spark takes the first line's end for all, and joins rows that end otherwise.
     */
    @Nullable String lineEnd() {
      long endedByReturn = text.lone() - returnsInValues;
      if (splittable) {
        return null;
      } else if (endedByReturn <= 0) {
        return "\n";
      } else if (endedByReturn >= count - 1) {
        return "\r";
      }
      throw new ConfigException(
          "%s ends only some lines with a bare CR. Save it with one kind of line end."
              .formatted(where));
    }

    ConfigException malformed(String reason) {
      return new ConfigException(
          ("%s, line %s: %s. Put a value that holds the delimiter, a quote or a line break in "
                  + "quotes and double its own quotes. If quotes are plain text in this file, set input.csv.quote: none.")
              .formatted(where, line, reason));
    }

    private @Nullable List<String> parse() throws IOException {
      line = parser.currentLocation().getLineNr();
      if (parser.nextToken() == null) {
        return null;
      }
      count++;
      spansLines = false;
      List<String> cells = new ArrayList<>();
      while (parser.nextToken() == JsonToken.VALUE_STRING) {
        String cell = parser.getText();
        if (cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0) {
          splittable = false;
          spansLines = true;
          returnsInValues += CarriageReturns.loneIn(cell);
        }
        cells.add(cell);
      }
      return cells;
    }

    @Override
    public void close() throws IOException {
      parser.close();
    }
  }
}
