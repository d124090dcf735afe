package dev.warmq.jobs.input;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Makes a filter read a text column as a number wherever it uses it as one. Left alone, Spark 3.5
 * reads {@code score > 0} with whole numbers, so that 0.9 is 0, and Spark 4 fails on it.
 */
final class TextAsNumbers {
  static final String COMPLAINT = "input.filter uses a column as a number, but cannot read ";

  private static final String PROBE = "warmq_probe";
  private static final Pattern PROBE_AS_NUMBER =
      Pattern.compile(
          "cast\\(" + PROBE + "#\\d+ as (tinyint|smallint|int|bigint|float|double|decimal)");

  // A double holds 15 digits.
  private static final Pattern LONG_LITERAL = Pattern.compile("\\d{16}");

  // Any other text, such as "n/a", is no number and meets no comparison.
  private static final String NUMBER = "^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$";
  private static final String FORMATTED_NUMBER =
      "^[^%1$sA-Za-z]*[%1$s][%1$s., ．]*[^%1$sA-Za-z]*$".formatted("0-9０-９");

  private TextAsNumbers() {}

  /** The filter, with each such use spelled out. */
  static String in(String filter, Dataset<Row> rows) {
    String names =
        Arrays.stream(rows.schema().fields())
            .filter(field -> field.dataType() instanceof StringType && !field.name().isBlank())
            .map(StructField::name)
            .map(name -> Pattern.quote(Columns.quote(name)) + "|" + Pattern.quote(name))
            .collect(Collectors.joining("|"));
    Matcher mentions =
        Pattern.compile("(?iu)(?<![\\w.`])(?:" + names + ")(?![\\w`])").matcher(filter);
    if (names.isEmpty() || !mentions.find()) {
      return filter;
    }
    StructType schema = rows.schema().add(PROBE, DataTypes.StringType);
    List<Dataset<Row>> probes =
        List.of(
            empty(rows.sparkSession(), schema, true), empty(rows.sparkSession(), schema, false));
    String type = LONG_LITERAL.matcher(filter).find() ? "DECIMAL(38, 10)" : "DOUBLE";
    return mentions.replaceAll(
        mention -> {
          String probing =
              filter.substring(0, mention.start()) + PROBE + filter.substring(mention.end());
          boolean numeric = probes.stream().anyMatch(probe -> castsToNumber(probe, probing));
          return Matcher.quoteReplacement(
              numeric ? number(mention.group(), type) : mention.group());
        });
  }

  /** Spark's two modes differ in what they take for a number: only ANSI does in {@code IN (1)}. */
  private static Dataset<Row> empty(SparkSession like, StructType schema, boolean ansi) {
    SparkSession session = like.newSession();
    session.conf().set("spark.sql.ansi.enabled", ansi);
    return session.createDataFrame(
        JavaSparkContext.fromSparkContext(like.sparkContext()).<Row>emptyRDD(), schema);
  }

  private static boolean castsToNumber(Dataset<Row> rows, String filter) {
    try {
      return PROBE_AS_NUMBER
          .matcher(rows.where(filter).queryExecution().optimizedPlan().toString())
          .find();
    } catch (Exception noColumnThere) {
      // It was a keyword or a function, or the filter is wrong, which its real use reports.
      return false;
    }
  }

  private static String number(String column, String type) {
    return ("(CASE WHEN %1$s RLIKE '%2$s' THEN CAST(%1$s AS %3$s) WHEN %1$s RLIKE '%4$s' THEN"
            + " CAST(raise_error(concat('%5$s', %1$s, '. Write it as 1234.5 would be, or convert it"
            + " in the filter.')) AS %3$s) END)")
        .formatted(column, NUMBER, type, FORMATTED_NUMBER, COMPLAINT);
  }
}
