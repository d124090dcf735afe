package dev.warmq.jobs.journal;

import dev.warmq.client.batch.BatchLog;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.Origin;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.OutputFolder.Appender;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task attempt's log. */
public final class LogWriter implements BatchLog.Endings {
  private final OutputFolder folder;
  private final String path;
  private int files;
  private @Nullable Appender file;
  private @Nullable Origin stated;

  LogWriter(OutputFolder folder, String path) {
    this.folder = folder;
    this.path = path;
  }

  @Override
  public void write(List<Attempt> attempts) throws IOException {
    if (attempts.isEmpty()) {
      return;
    }
    try {
      if (file == null) {
        String next = Log.numbered(path, files++);
        file = folder.appender(next + Log.SUFFIX).orElseGet(() -> new PiecedFile(folder, next));
        stated = null;
      }
      boolean anyEnded = attempts.stream().anyMatch(attempt -> attempt.ending() != null);
      file.append(LogLines.encode(attempts, stated), anyEnded);
      stated = attempts.get(attempts.size() - 1).origin();
    } catch (IOException | RuntimeException e) {
      // The file may now end in a torn line, which would spoil the next one too.
      try {
        close();
      } catch (IOException | RuntimeException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
    if (file instanceof PiecedFile pieces && pieces.isFull()) {
      close();
    }
  }

  @Override
  public void close() throws IOException {
    Appender closing = file;
    file = null;
    if (closing != null) {
      closing.close();
    }
  }
}
