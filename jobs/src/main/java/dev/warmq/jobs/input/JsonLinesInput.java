package dev.warmq.jobs.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.warmq.client.config.ConfigException;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Reads files with one JSON object on each line. */
final class JsonLinesInput {
  // Python writes NaN, and Spark reads it.
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private JsonLinesInput() {}

  static Dataset<Row> read(InputFiles input, Columns needed) {
    long rows =
        input.inspect("JSON Lines", file -> count(input, file)).stream().reduce(0L, Long::sum);
    SparkSession session =
        input.session(Map.of("spark.sql.sources.partitionColumnTypeInference.enabled", "false"));
    if (rows == 0) {
      StructType schema = new StructType();
      for (String name : needed.names()) {
        schema = schema.add(name, DataTypes.NullType);
      }
      return session.createDataFrame(List.<Row>of(), schema);
    }
    return UserSql.analyze(
        input.toString(),
        () ->
            input
                .reader(session, !input.folderColumns(input.files().get(0)).isEmpty())
                .option("mode", "FAILFAST")
                .json(InputFiles.paths(input.files())));
  }

  /** Spark alone would drop what follows an object on its line, and name no line in its errors. */
  private static long count(InputFiles input, FileStatus file) throws IOException {
    long rows = 0;
    try (BufferedReader lines = input.openText(file, UTF_8)) {
      long number = 1;
      for (String line = lines.readLine(); line != null; line = lines.readLine(), number++) {
        if (isOneObject(line)) {
          rows++;
        } else if (!line.isBlank()) {
          throw new ConfigException(
              "%s, line %s: it is not one whole JSON object, as every line must be."
                  .formatted(InputFiles.show(file.getPath()), number));
        }
      }
    }
    return rows;
  }

  private static boolean isOneObject(String line) throws IOException {
    try (JsonParser parser = JSON.createParser(line)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && parser.skipChildren().nextToken() == null;
    } catch (JsonProcessingException e) {
      return false;
    }
  }
}
