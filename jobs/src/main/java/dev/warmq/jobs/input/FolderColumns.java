package dev.warmq.jobs.input;

import dev.warmq.jobs.storage.OutputFolder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Reads files with the columns of their {@code name=value} folders. Spark finds such columns, and
 * skips the folders that a filter rules out, but it drops files or fails unless all are laid out
 * alike. So it gets the files in sets that are, and any other folder's value becomes a constant.
 */
final class FolderColumns {
  /**
   * What the files of one scan have in common.
   *
   * @param root the folder below which Spark finds columns; null if it need not
   * @param found the names of those columns
   * @param constants the wanted columns that come from other folders
   * @param alone the one file, if its path cannot be escaped
   */
  private record Scan(
      @Nullable Path root,
      List<String> found,
      Map<String, Optional<String>> constants,
      @Nullable Path alone) {}

  private FolderColumns() {}

  /** Each name with its value, from the innermost folder outwards. The innermost of a name wins. */
  static Map<String, Optional<String>> of(Path base, FileStatus file) {
    Map<String, Optional<String>> columns = new LinkedHashMap<>();
    for (Path at = file.getPath().getParent(); at.depth() > base.depth(); at = at.getParent()) {
      String[] parts = at.getName().split("=", 2);
      if (parts.length == 2 && !parts[0].isEmpty()) {
        columns.putIfAbsent(
            ExternalCatalogUtils.unescapePathName(parts[0]),
            Optional.of(parts[1])
                .filter(value -> !value.isEmpty())
                .filter(value -> !value.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME()))
                .map(ExternalCatalogUtils::unescapePathName));
      }
    }
    return columns;
  }

  /**
   * The stored columns, and then the wanted ones as text, null for a file without such a folder.
   *
   * @param load sets the format's options and reads the paths
   */
  static Dataset<Row> read(
      InputFiles input,
      SparkSession session,
      List<FileStatus> files,
      StructType stored,
      List<String> wanted,
      BiFunction<DataFrameReader, String[], Dataset<Row>> load) {
    Map<Scan, List<Path>> scans = new LinkedHashMap<>();
    for (FileStatus file : files) {
      scans
          .computeIfAbsent(scanOf(input.base(), file, stored, wanted), any -> new ArrayList<>())
          .add(file.getPath());
    }
    List<Dataset<Row>> parts = new ArrayList<>();
    scans.forEach((scan, paths) -> parts.add(read(session, scan, paths, stored, wanted, load)));
    return union(parts);
  }

  private static Scan scanOf(Path base, FileStatus file, StructType stored, List<String> wanted) {
    Path root = file.getPath().getParent();
    while (root.depth() > base.depth() && !root.getName().contains("=")) {
      root = root.getParent();
    }
    List<String> found = new ArrayList<>();
    List<String> taken = new ArrayList<>(Arrays.asList(stored.fieldNames()));
    for (;
        root.depth() > base.depth() && root.getName().matches("[\\w -]+=.+");
        root = root.getParent()) {
      String name = root.getName().split("=", 2)[0];
      if (taken.stream().anyMatch(name::equalsIgnoreCase)) {
        break;
      }
      taken.add(name);
      found.add(name);
    }
    Map<String, Optional<String>> constants = of(base, file);
    constants
        .keySet()
        .removeIf(name -> !Columns.isAmong(name, wanted) || Columns.isAmong(name, found));
    boolean finds = found.stream().anyMatch(name -> Columns.isAmong(name, wanted));
    // Hadoop's search for an escaped path fails on a colon.
    String path = file.getPath().toUri().getPath();
    Path alone = InputFiles.isGlob(path) && path.contains(":") ? file.getPath() : null;
    return new Scan(finds ? root : null, finds ? found : List.of(), constants, alone);
  }

  private static Dataset<Row> read(
      SparkSession session,
      Scan scan,
      List<Path> paths,
      StructType stored,
      List<String> wanted,
      BiFunction<DataFrameReader, String[], Dataset<Row>> load) {
    StructType schema = stored;
    for (String name : scan.found()) {
      schema = schema.add(name, DataTypes.StringType);
    }
    // Spark reads a path as a glob. Told not to, it reads all paths again for each such one.
    DataFrameReader reader =
        session.read().schema(schema).option("__globPaths__", scan.alone() == null);
    Path root = scan.root();
    String[] patterns =
        paths.stream()
            .map(Path::toString)
            .map(path -> scan.alone() == null ? OutputFolder.asGlob(path) : path)
            .toArray(String[]::new);
    List<Column> selected = new ArrayList<>();
    Arrays.stream(stored.fieldNames())
        .forEach(name -> selected.add(functions.col(Columns.quote(name))));
    for (String name : wanted) {
      String found = matchIn(scan.found(), name);
      String constant = matchIn(List.copyOf(scan.constants().keySet()), name);
      String value = scan.constants().getOrDefault(constant, Optional.empty()).orElse(null);
      Column column =
          found != null
              ? functions.col(Columns.quote(found))
              : functions.lit(value).cast(DataTypes.StringType);
      selected.add(column.as(name));
    }
    return load.apply(root == null ? reader : reader.option("basePath", root.toString()), patterns)
        .select(selected.toArray(Column[]::new));
  }

  /** In halves, since Spark analyzes all that a union holds each time that it grows. */
  private static Dataset<Row> union(List<Dataset<Row>> parts) {
    int half = parts.size() / 2;
    return half == 0
        ? parts.get(0)
        : union(parts.subList(0, half)).union(union(parts.subList(half, parts.size())));
  }

  private static @Nullable String matchIn(List<String> names, String name) {
    return names.stream().filter(other -> Columns.same(other, name)).findFirst().orElse(null);
  }
}
