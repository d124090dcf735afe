package dev.warmq.jobs.journal;

import dev.warmq.jobs.storage.OutputFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands in for a growing file on an object store: one object a write, joined on closing. */
final class PiecedFile implements OutputFolder.Appender {
  static final int MAX_PIECES = 256;

  private static final Logger LOG = LoggerFactory.getLogger(PiecedFile.class);
  private static final int MAX_BYTES = 8 << 20;

  private final OutputFolder folder;
  private final String path;
  private final ByteArrayOutputStream whole = new ByteArrayOutputStream();
  private int pieces;
  private boolean failed;

  PiecedFile(OutputFolder folder, String path) {
    this.folder = folder;
    this.path = path;
  }

  @Override
  public void append(byte[] bytes, boolean sync) throws IOException {
    failed = true;
    folder.write(Log.numbered(path, pieces++) + Log.SUFFIX, bytes);
    failed = false;
    whole.writeBytes(bytes);
  }

  boolean isFull() {
    return pieces >= MAX_PIECES || whole.size() >= MAX_BYTES;
  }

  @Override
  public void close() {
    if (failed) {
      return; // The last piece may have arrived all the same, and may hold answers.
    }
    try {
      folder.write(path + Log.SUFFIX, whole.toByteArray());
      folder.delete(path);
    } catch (IOException e) {
      LOG.warn("Could not join the pieces of {}, which stay valid", folder.location(path), e);
    }
  }
}
