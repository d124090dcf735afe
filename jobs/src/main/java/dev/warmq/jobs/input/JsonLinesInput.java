package dev.warmq.jobs.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.render.JsonValue;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Reads files with one JSON object on each line. The prompt gets each row's own JSON, as a {@link
 * JsonValue}. Only the columns that are kept or filtered on get a type from all the rows.
 */
final class JsonLinesInput {
  private static final String LINE = "warmq_line";

  // Enough to tell a user which columns there are. Keys may also be data, and never repeat.
  private static final int MOST_KEYS = 10_000;

  /** What a pass over some lines found. */
  private static final class Survey {
    // One spelling of each key, and for those that need a type, the type so far.
    final Map<String, DataType> keys = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    long rows;

    Survey plus(Survey other) {
      rows += other.rows;
      other.keys.forEach((key, type) -> keys.merge(key, type, JsonTypes::merge));
      return this;
    }
  }

  /**
   * Turns a line, followed by the values of its folders, into a row.
   *
   * @param typed the leading columns; those of the prompt follow
   */
  private record Converter(
      List<String> toRead, StructType typed, List<String> inPrompt, List<String> fromFolders)
      implements FlatMapFunction<InternalRow, Row> {

    @Override
    public Iterator<Row> call(InternalRow stored) {
      String line = stored.getString(0);
      if (line.isBlank()) {
        return Collections.emptyIterator();
      }
      ObjectNode row = JsonLine.parse(line, key -> Columns.isAmong(key, toRead), true);
      if (row == null) {
        throw new IllegalStateException("it changed while warmq was reading it");
      }
      for (int i = 0; i < fromFolders.size(); i++) {
        if (!stored.isNullAt(1 + i) && JsonValue.field(row, fromFolders.get(i)).isMissingNode()) {
          row.put(fromFolders.get(i), stored.getString(1 + i));
        }
      }
      List<@Nullable Object> values = new ArrayList<>();
      for (StructField field : typed.fields()) {
        values.add(JsonTypes.convert(JsonValue.field(row, field.name()), field.dataType()));
      }
      inPrompt.forEach(name -> values.add(JsonValue.row(JsonValue.field(row, name))));
      return List.of(RowFactory.create(values.toArray())).iterator();
    }
  }

  private JsonLinesInput() {}

  static Dataset<Row> read(InputFiles input, Columns needed) {
    Survey survey =
        input.inspect("JSON Lines", file -> survey(input, file, needed)).stream()
            .reduce(new Survey(), Survey::plus);
    if (survey.rows == 0) {
      needed.names().forEach(name -> survey.keys.put(name, DataTypes.NullType));
    }
    List<String> toRead = needed.toRead(List.copyOf(survey.keys.keySet()), input.toString());
    List<String> typedNames = new ArrayList<>(needed.carried());
    toRead.stream()
        .filter(key -> needed.inFilter(key) && !Columns.isAmong(key, needed.carried()))
        .forEach(typedNames::add);
    StructType typed = new StructType();
    for (String name : typedNames) {
      typed =
          typed.add(name, JsonTypes.finished(survey.keys.getOrDefault(name, DataTypes.NullType)));
    }
    StructType schema = typed;
    for (String name : needed.inPrompt()) {
      schema = schema.add(JsonValue.columnFor(name), JsonValue.TYPE);
    }
    List<String> folders =
        input.files().stream()
            .flatMap(file -> input.folderColumns(file).stream())
            .distinct()
            .toList();
    List<String> fromFolders =
        toRead.stream().filter(key -> Columns.isAmong(key, folders)).toList();
    SparkSession session = input.session(Map.of());
    Dataset<Row> lines =
        FolderColumns.read(
            input,
            session,
            input.files(),
            new StructType().add(LINE, DataTypes.StringType),
            fromFolders,
            (reader, paths) -> reader.format("text").load(paths));
    return session.createDataFrame(
        Tasks.scan(lines).flatMap(new Converter(toRead, typed, needed.inPrompt(), fromFolders)),
        schema);
  }

  private static Survey survey(InputFiles input, FileStatus file, Columns needed)
      throws IOException {
    Survey survey = new Survey();
    Map<String, Use> uses = new HashMap<>();
    Function<String, Use> useOf =
        key -> {
          Use use = uses.get(key);
          use = use == null ? Use.of(key, needed) : use;
          if (use != Use.NONE || uses.size() < MOST_KEYS) {
            uses.putIfAbsent(key, use);
          }
          return use;
        };
    try (BufferedReader lines = input.openText(file, UTF_8)) {
      long number = 1;
      for (String line = lines.readLine(); line != null; line = lines.readLine(), number++) {
        ObjectNode row = JsonLine.parse(line, key -> useOf.apply(key) != Use.NONE, false);
        String problem =
            row == null
                ? "it is not one whole JSON object, as every line must be"
                : ambiguity(row, needed);
        if (problem != null && !line.isBlank()) {
          throw new ConfigException(
              "%s, line %s: %s.".formatted(InputFiles.show(file.getPath()), number, problem));
        } else if (row != null) {
          survey.rows++;
          row.forEachEntry(
              (key, value) -> {
                if (uses.get(key) == Use.TYPED) {
                  survey.keys.merge(key.strip(), JsonTypes.of(value), JsonTypes::merge);
                }
              });
        }
      }
    }
    uses.keySet().forEach(key -> survey.keys.putIfAbsent(key.strip(), DataTypes.NullType));
    input
        .folderColumns(file)
        .forEach(name -> survey.keys.merge(name, DataTypes.StringType, JsonTypes::merge));
    return survey;
  }

  private static @Nullable String ambiguity(ObjectNode row, Columns needed) {
    for (String name : needed.names()) {
      if (!row.has(name)
          && row.propertyStream().filter(field -> Columns.same(field.getKey(), name)).count() > 1) {
        return "it has several keys named '%s' in other letter cases. Rename all but one"
            .formatted(name);
      }
    }
    return null;
  }

  /** What a job does with a key. */
  private enum Use {
    NONE,
    IN_PROMPT,
    TYPED;

    static Use of(String key, Columns needed) {
      if (Columns.isAmong(key, needed.carried()) || needed.inFilter(key)) {
        return TYPED;
      }
      return Columns.isAmong(key, needed.inPrompt()) ? IN_PROMPT : NONE;
    }
  }
}
