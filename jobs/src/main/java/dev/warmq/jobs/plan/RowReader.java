package dev.warmq.jobs.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.config.ConfigException;
import java.net.URLDecoder;
import java.util.Iterator;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Reads one partition of the input, and names the file when that fails. */
final class RowReader {
  private final Iterator<InternalRow> rows;
  private long read;

  RowReader(Iterator<InternalRow> rows) {
    this.rows = rows;
  }

  /** The file that this task is reading. */
  static String source() {
    String file = InputFileBlockHolder.getInputFilePath().toString();
    // Spark gives a URI, in which a plus is itself and a blank is escaped.
    return file.isEmpty()
        ? "the input"
        : URLDecoder.decode(file.replace("+", "%2B"), UTF_8).replaceFirst("^file://", "");
  }

  /** The row with this index, which has not been read yet, or null if there are fewer. */
  @Nullable InternalRow skipTo(long index) {
    InternalRow row = next();
    while (row != null && read <= index) {
      row = next();
    }
    return row;
  }

  @Nullable InternalRow next() {
    read++;
    try {
      return rows.hasNext() ? rows.next() : null;
    } catch (Exception e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new ConfigException(
          "Cannot read %s: %s"
              .formatted(source(), cause.toString().lines().findFirst().orElseThrow()),
          e);
    }
  }
}
