package dev.warmq.jobs.input;

import dev.warmq.jobs.job.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Reads CSV files with every column as text, so that an id such as {@code 007} stays as typed. */
final class CsvInput {
  private final InputFiles input;
  private final Source.Csv options;
  private final Columns needed;
  private final SparkSession session;

  CsvInput(InputFiles input, Source.Csv options, Columns needed) {
    this.input = input;
    this.options = options;
    this.needed = needed;
    // Spark 4 otherwise refuses encodings such as windows-1252.
    this.session = input.session(Map.of("spark.sql.legacy.javaCharsets", "true"));
  }

  Dataset<Row> read() {
    List<CsvLayout> found =
        input.inspect("CSV", file -> CsvLayout.read(input, file, options, needed));
    Map<CsvLayout, List<FileStatus>> layouts = new LinkedHashMap<>();
    for (int i = 0; i < found.size(); i++) {
      layouts.computeIfAbsent(found.get(i), any -> new ArrayList<>()).add(input.files().get(i));
    }
    return UserSql.analyze(
        input.toString(),
        () ->
            layouts.entrySet().stream()
                .map(layout -> read(layout.getKey(), layout.getValue()))
                .reduce(Dataset::unionByName)
                .orElseThrow());
  }

  private Dataset<Row> read(CsvLayout layout, List<FileStatus> files) {
    List<String> columns = layout.columns();
    int width = layout.header().size();
    // A header may repeat a name or leave one out, so its columns are read by position.
    StructType schema = new StructType();
    for (int i = 0; i < width; i++) {
      schema = schema.add("_c" + i, DataTypes.StringType);
    }
    List<String> toRead = needed.toRead(columns, InputFiles.show(files.get(0).getPath()));
    List<String> fromFolders =
        toRead.stream().filter(name -> columns.indexOf(name) >= width).toList();
    Column[] selected =
        toRead.stream()
            .map(name -> column(layout, columns.indexOf(name), name).as(name))
            .toArray(Column[]::new);
    Map<String, String> settings = new HashMap<>();
    settings.put("header", "true");
    settings.put("sep", String.valueOf(layout.delimiter()));
    settings.put("quote", String.valueOf(options.quote()));
    settings.put("escape", String.valueOf(options.escape()));
    settings.put("encoding", options.encoding());
    if (layout.lineEnd() != null) {
      settings.put("multiLine", "true");
      settings.put("lineSep", layout.lineEnd());
    }
    return FolderColumns.read(
            input,
            session,
            files,
            schema,
            fromFolders,
            (reader, paths) -> reader.options(settings).csv(paths))
        .filter(isData(layout))
        .select(selected);
  }

  /** Makes every line break in a value an LF, and drops the CR of a record that ends in CRLF. */
  private static Column column(CsvLayout layout, int index, String title) {
    String name = index < layout.header().size() ? "_c" + index : Columns.quote(title);
    if (layout.lineEnd() == null) {
      return functions.col(name);
    }
    Column value =
        index == layout.header().size() - 1
            ? functions.expr("nullif(trim(TRAILING chr(13) FROM %s), '')".formatted(name))
            : functions.col(name);
    return functions.regexp_replace(value, "\r\n?", "\n");
  }

  /** Spark skips the first line alone, which leaves blank rows, and any title with the header. */
  private static FilterFunction<Row> isData(CsvLayout layout) {
    int width = layout.header().size();
    Set<List<String>> notData = new HashSet<>(Set.of(List.of()));
    layout
        .titles()
        .forEach(title -> notData.add(CsvLayout.trimmed(title.stream().limit(width).toList())));
    if (!layout.titles().isEmpty()) {
      notData.add(layout.header());
    }
    return row -> {
      List<String> cells = new ArrayList<>(width);
      for (int i = 0; i < width; i++) {
        cells.add(row.getString(i));
      }
      return !notData.contains(CsvLayout.trimmed(cells));
    };
  }
}
