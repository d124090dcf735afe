package dev.warmq.jobs.output;

import dev.warmq.jobs.output.TableFolder.Draft;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.Locale;
import java.util.UUID;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** One task's file of a table. Unless it is required, the file exists only if it gets a row. */
final class DraftWriter implements Closeable {
  /**
   * A table as a task needs to know it.
   *
   * @param label starts the id of each file
   * @param required whether a task without rows writes a file too, from which to learn the columns
   */
  record Target(OutputFolder folder, String table, String label, RowFormat format, boolean required)
      implements Serializable {}

  private final Target target;
  private final Draft draft;
  private @Nullable ParquetWriter<InternalRow> out;

  DraftWriter(Target target) throws IOException {
    this.target = target;
    String id =
        String.format(Locale.ROOT, "%05d-%s", TaskContext.getPartitionId(), UUID.randomUUID());
    this.draft = Draft.of(target.table(), target.label() + id);
    if (target.required()) {
      open();
    }
  }

  void write(InternalRow row) throws IOException {
    open().write(row);
  }

  /** Null if there is no file. */
  @Nullable Draft draft() {
    return out == null ? null : draft;
  }

  @Override
  public void close() throws IOException {
    if (out != null) {
      out.close();
    }
  }

  private ParquetWriter<InternalRow> open() throws IOException {
    if (out == null) {
      out = target.format().create(target.folder(), draft.path());
    }
    return out;
  }
}
