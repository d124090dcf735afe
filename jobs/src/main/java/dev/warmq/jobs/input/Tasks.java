package dev.warmq.jobs.input;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.job.Input;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.Source;
import dev.warmq.jobs.render.JsonValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A job's input, with one row for each task. Columns are spelled as the job spells them.
 *
 * @param rows a plain scan of the needed columns; rows may be reused objects
 * @param carriedSchema the leading columns of each row, which go to the results: the keys, then the
 *     kept columns and the expected answer
 * @param keyWidth 1 for the id, or 2 for the id and the task's name
 * @param rereadable whether every evaluation gives the same rows in the same order
 */
public record Tasks(
    JavaRDD<InternalRow> rows,
    StructType schema,
    StructType carriedSchema,
    int keyWidth,
    boolean rereadable) {

  /** Opens the files or table that the job names, or throws {@link ConfigException}. */
  public static Tasks open(SparkSession spark, Job job) {
    Source source = job.input().source();
    if (source instanceof Source.Files files) {
      InputFiles found = InputFiles.list(spark, files.path());
      return of(read(found, files, job), job, found.toString(), true);
    } else if (source instanceof Source.Table table) {
      Dataset<Row> rows = UserSql.analyze("input.table", () -> spark.table(table.name()));
      return of(rows, job, "Table " + table.name(), false);
    }
    throw new ConfigException("The job names no input. Set input.path or input.table.");
  }

  /** Takes the caller's rows in place of the job's own, or throws {@link ConfigException}. */
  public static Tasks of(Dataset<Row> rows, Job job) {
    return of(rows, job, "The input", false);
  }

  private static Dataset<Row> read(InputFiles found, Source.Files files, Job job) {
    Columns columns = new Columns(job);
    Source.Format format = files.format();
    return switch (format == null ? found.format() : format) {
      case PARQUET -> ParquetInput.read(found, columns);
      case CSV -> new CsvInput(found, files.csv(), columns).read();
      case JSONL -> JsonLinesInput.read(found, columns);
    };
  }

  private static Tasks of(Dataset<Row> all, Job job, String where, boolean fromFiles) {
    if (all.isStreaming()) {
      throw new ConfigException(where + " is a stream. Run the job on each batch of it.");
    }
    Input input = job.input();
    Columns columns = new Columns(job);
    List<String> available = List.of(all.columns());
    columns.checkBraces(available);
    List<StructField> fields = new ArrayList<>();
    List<Column> selected = new ArrayList<>();
    List<String> names = new ArrayList<>(columns.carried());
    columns.inPrompt().stream()
        .map(
            name ->
                available.contains(JsonValue.columnFor(name)) ? JsonValue.columnFor(name) : name)
        .filter(name -> !columns.carried().contains(name))
        .forEach(names::add);
    for (String name : names) {
      String stored = columns.find(name, available, where);
      Column column = functions.col(Columns.quote(stored));
      DataType type = all.schema().apply(stored).dataType();
      DataType writable = columns.carried().contains(name) ? Types.writable(type, name) : type;
      selected.add((writable.equals(type) ? column : column.cast(writable)).as(name));
      fields.add(DataTypes.createStructField(name, writable, true));
    }
    checkId(fields.get(0), where);

    String filter = input.filter();
    JavaRDD<InternalRow> rows =
        UserSql.analyze(
            filter == null ? where : "input.filter",
            () -> {
              Dataset<Row> wanted =
                  filter == null
                      ? all
                      : all.where(fromFiles ? TextAsNumbers.in(filter, all) : filter);
              return scan(wanted.select(selected.toArray(Column[]::new)));
            });

    int keyWidth = 1;
    if (!input.tasks().isEmpty()) {
      fields.add(keyWidth++, DataTypes.createStructField(Input.TASK, DataTypes.StringType, true));
      rows = TaskRows.explode(rows, DataTypes.createStructType(fields), input.tasks().keySet());
    }
    StructField[] schema = fields.toArray(StructField[]::new);
    StructField[] carried = Arrays.copyOf(schema, columns.carried().size() + keyWidth - 1);
    return new Tasks(rows, new StructType(schema), new StructType(carried), keyWidth, fromFiles);
  }

  /** Some readers look at the thread's settings, which need not be those of the rows' session. */
  static JavaRDD<InternalRow> scan(Dataset<Row> rows) {
    return SQLConf.withExistingConf(
        rows.sparkSession().sessionState().conf(), () -> rows.queryExecution().toRdd().toJavaRDD());
  }

  private static void checkId(StructField id, String where) {
    if (!(id.dataType() instanceof AtomicType) || id.dataType().typeName().equals("variant")) {
      throw new ConfigException(
          "%s holds %s in column '%s', but input.id needs text, a number, a date or a timestamp."
              .formatted(where, id.dataType().simpleString(), id.name()));
    }
  }
}
