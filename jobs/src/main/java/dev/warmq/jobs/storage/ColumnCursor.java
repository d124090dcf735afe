package dev.warmq.jobs.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Reads some optional columns of a Parquet file side by side, and leaves the rest on the disk. */
public final class ColumnCursor implements Closeable {
  private final ParquetFileReader file;
  private final int width;
  private final int[] places;
  private final MessageType schema;
  private final List<ColumnReader> columns = new ArrayList<>();
  private long rowsLeftInGroup;

  /** Each column holds text or 64-bit integers. One that the file lacks is null throughout. */
  public ColumnCursor(OutputFolder folder, String path, long bytes, List<String> names)
      throws IOException {
    file = ParquetFiles.open(folder, path, bytes);
    MessageType stored = file.getFileMetaData().getSchema();
    List<String> present = names.stream().filter(stored::containsField).toList();
    width = names.size();
    places = present.stream().mapToInt(names::indexOf).toArray();
    schema = new MessageType(stored.getName(), present.stream().map(stored::getType).toList());
    file.setRequestedSchema(schema);
  }

  /** The next row's strings and longs, in the order of the names, or null at the end. */
  public @Nullable Object @Nullable [] next() throws IOException {
    if (rowsLeftInGroup == 0 && !nextGroup()) {
      return null;
    }
    rowsLeftInGroup--;
    @Nullable Object[] row = new Object[width];
    for (int i = 0; i < places.length; i++) {
      ColumnReader column = columns.get(i);
      if (column.getCurrentDefinitionLevel() > 0) {
        boolean number =
            column.getDescriptor().getPrimitiveType().getPrimitiveTypeName()
                == PrimitiveTypeName.INT64;
        row[places[i]] =
            number
                ? Long.valueOf(column.getLong())
                : new String(column.getBinary().getBytesUnsafe(), UTF_8);
      }
      column.consume();
    }
    return row;
  }

  private boolean nextGroup() throws IOException {
    PageReadStore group = file.readNextRowGroup();
    if (group == null) {
      return false;
    }
    ColumnReadStoreImpl store =
        new ColumnReadStoreImpl(
            group,
            new DummyRecordConverter(schema).getRootConverter(),
            schema,
            file.getFileMetaData().getCreatedBy());
    columns.clear();
    schema.getColumns().forEach(column -> columns.add(store.getColumnReader(column)));
    rowsLeftInGroup = group.getRowCount();
    return true;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
