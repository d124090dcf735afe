package dev.warmq.jobs.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.ParquetFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads a segment's columns side by side, and leaves unwanted ones on the disk. */
final class SegmentReader implements AttemptReader {
  private final String location;
  private final ParquetFileReader file;
  private final List<Field> fields;
  private final MessageType schema;
  private final List<ColumnReader> columns = new ArrayList<>();
  private long rowsLeftInGroup;

  SegmentReader(OutputFolder folder, Segment segment, boolean withText) throws IOException {
    String path = Segment.path(segment.id());
    location = folder.location(path);
    try {
      file = ParquetFiles.open(folder, path, segment.bytes());
    } catch (RuntimeException e) {
      throw damaged(location, e);
    }
    MessageType stored = file.getFileMetaData().getSchema();
    fields =
        Field.ALL.stream()
            .filter(field -> stored.containsField(field.key()) && (withText || field != Field.TEXT))
            .toList();
    schema =
        new MessageType(
            stored.getName(), fields.stream().map(field -> stored.getType(field.key())).toList());
    file.setRequestedSchema(schema);
  }

  @Override
  public @Nullable Attempt next() throws IOException {
    try {
      return rowsLeftInGroup > 0 || nextGroup() ? nextRow() : null;
    } catch (RuntimeException e) {
      throw damaged(location, e);
    }
  }

  private Attempt nextRow() {
    rowsLeftInGroup--;
    FlatAttempt flat = new FlatAttempt();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      ColumnReader column = columns.get(i);
      if (column.getCurrentDefinitionLevel() > 0) {
        flat.set(
            field,
            field.isNumber()
                ? Long.valueOf(column.getLong())
                : new String(column.getBinary().getBytesUnsafe(), UTF_8));
      }
      column.consume();
    }
    return flat.attempt();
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

  private static ConfigException damaged(String location, RuntimeException cause) {
    return new ConfigException(
        "The journal's segment %s is damaged (%s). %s"
            .formatted(location, cause.getMessage(), Manifest.RESTORE),
        cause);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
