package dev.warmq.jobs.input;

import dev.warmq.client.config.ConfigException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads the needed columns of Parquet files, which need not agree on the others. */
final class ParquetInput {
  private static final long PARTITION_BYTES = 128L * 1024 * 1024;
  private static final long PARTITION_ROWS = 1_000_000;
  private static final long MOST_STRETCH = 8;
  private static final long BATCH_BYTES = 8L * 1024 * 1024;
  private static final long BATCH_ROWS = 4096;

  private ParquetInput() {}

  static Dataset<Row> read(InputFiles input, Columns needed) {
    List<ParquetFooter> footers =
        input.inspect("Parquet", file -> ParquetFooter.read(input, file, needed));
    Map<List<ParquetColumn>, List<FileStatus>> layouts = new LinkedHashMap<>();
    for (ParquetFooter footer : footers) {
      layouts.computeIfAbsent(footer.columns(), any -> new ArrayList<>()).add(footer.file());
    }
    Map<String, DataType> types = commonTypes(layouts);
    SparkSession session = input.session(settings(footers, input.spark()));
    return layouts.entrySet().stream()
        .map(layout -> read(input, session, layout.getKey(), layout.getValue(), types))
        .reduce(Dataset::union)
        .orElseThrow();
  }

  private static Dataset<Row> read(
      InputFiles input,
      SparkSession session,
      List<ParquetColumn> columns,
      List<FileStatus> files,
      Map<String, DataType> types) {
    StructType schema = new StructType();
    List<String> fromFolders = new ArrayList<>();
    for (ParquetColumn column : columns) {
      if (column.fromFolder()) {
        fromFolders.add(column.name());
      } else {
        schema = schema.add(column.name(), column.read());
      }
    }
    Dataset<Row> rows =
        FolderColumns.read(input, session, files, schema, fromFolders, DataFrameReader::parquet);

    List<Column> converted = new ArrayList<>();
    types.forEach(
        (name, type) ->
            converted.add(Objects.requireNonNull(find(columns, name)).as(type).as(name)));
    return rows.select(converted.toArray(Column[]::new));
  }

  /** The type of each column, by the first file's spelling. */
  private static Map<String, DataType> commonTypes(
      Map<List<ParquetColumn>, List<FileStatus>> layouts) {
    Map<String, DataType> types = new LinkedHashMap<>();
    layouts.keySet().iterator().next().forEach(column -> types.put(column.name(), column.meant()));
    layouts.forEach(
        (columns, files) ->
            types.replaceAll((name, type) -> widen(name, type, columns, files.get(0))));
    return types;
  }

  private static DataType widen(
      String name, DataType known, List<ParquetColumn> columns, FileStatus file) {
    String where = InputFiles.show(file.getPath());
    ParquetColumn column = find(columns, name);
    if (column == null) {
      throw new ConfigException(
          "%s has no column '%s', which input.filter needs.".formatted(where, name));
    }
    DataType common = Types.common(known, column.meant());
    if (common == null) {
      throw new ConfigException(
          "%s holds %s in column '%s', but the files before it hold %s. Write them with one type."
              .formatted(where, column.meant().simpleString(), name, known.simpleString()));
    }
    return common;
  }

  private static @Nullable ParquetColumn find(List<ParquetColumn> columns, String name) {
    return columns.stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .or(() -> columns.stream().filter(column -> Columns.same(column.name(), name)).findFirst())
        .orElse(null);
  }

  /**
   * Spark sizes partitions by compressed bytes and batches by rows, which suits neither a small
   * file that holds gigabytes of text nor rows of megabytes.
   */
  private static Map<String, String> settings(List<ParquetFooter> footers, SparkSession spark) {

    long widestRow = footers.stream().mapToLong(ParquetFooter::widestRow).max().orElse(0);
    long partitions = partitions(footers, spark.sparkContext().defaultParallelism());
    long batchRows = Math.max(1, Math.min(BATCH_ROWS, BATCH_BYTES / Math.max(1, widestRow)));

    Map<String, String> settings = new HashMap<>(ParquetSchema.SETTINGS);
    settings.put("spark.sql.files.minPartitionNum", Long.toString(partitions));
    settings.put("spark.sql.files.openCostInBytes", Long.toString(partitions));
    settings.put("spark.sql.parquet.columnarReaderBatchSize", Long.toString(batchRows));
    settings.put(
        "spark.sql.caseSensitive",
        Boolean.toString(footers.stream().anyMatch(ParquetFooter::caseSensitive)));
    if (!footers.stream().allMatch(ParquetFooter::vectorized)) {
      settings.put("spark.sql.parquet.enableVectorizedReader", "false");
    }
    return settings;
  }

  private static long partitions(List<ParquetFooter> footers, long cores) {
    long needed =
        Math.max(
            sum(footers, ParquetFooter::bytes) / PARTITION_BYTES,
            sum(footers, ParquetFooter::rows) / PARTITION_ROWS);
    long useful = Math.min(sum(footers, ParquetFooter::rowGroups), (needed / cores + 1) * cores);
    // Spark cuts a file evenly, and where text compresses very well most of it may be the footer.
    long stretch =
        sum(footers, footer -> footer.file().getLen()) / sum(footers, ParquetFooter::dataBytes);
    return useful <= 1 ? 1 : useful * Math.max(1, Math.min(MOST_STRETCH, stretch));
  }

  private static long sum(List<ParquetFooter> footers, ToLongFunction<ParquetFooter> measure) {
    return footers.stream().mapToLong(measure).sum();
  }
}
