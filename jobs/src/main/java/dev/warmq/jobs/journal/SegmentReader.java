package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.storage.ColumnCursor;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the attempts of a segment. */
final class SegmentReader implements AttemptReader {
  private final String location;
  private final List<Field> fields;
  private final ColumnCursor file;

  SegmentReader(OutputFolder folder, Segment segment, boolean withText) throws IOException {
    String path = Segment.path(segment.id());
    location = folder.location(path);
    fields = Field.ALL.stream().filter(field -> withText || field != Field.TEXT).toList();
    try {
      file =
          new ColumnCursor(folder, path, segment.bytes(), fields.stream().map(Field::key).toList());
    } catch (RuntimeException e) {
      throw damaged(location, e);
    }
  }

  @Override
  public @Nullable Attempt next() throws IOException {
    try {
      @Nullable Object[] row = file.next();
      if (row == null) {
        return null;
      }
      FlatAttempt flat = new FlatAttempt();
      for (int i = 0; i < row.length; i++) {
        flat.set(fields.get(i), row[i]);
      }
      return flat.attempt();
    } catch (RuntimeException e) {
      throw damaged(location, e);
    }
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
