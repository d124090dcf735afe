package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a log: each ending once, and then the notes that never got one. */
final class LogReader implements AttemptReader {
  private static final Pattern FILE = Pattern.compile("\\d+(\\.jsonl)?");

  // A failed write may have arrived and then been repeated. The repeat is never further from the
  // original than the calls in flight, so there is no need to remember millions of ids.
  private static final int REMEMBERED_ENDINGS = 1 << 17;

  private final OutputFolder folder;
  private final boolean withText;
  private final Iterator<String> files;
  private final Map<String, Attempt> notes = new LinkedHashMap<>();
  private Set<String> ended = new HashSet<>();
  private Set<String> endedBefore = Set.of();
  private FlatAttempt header = new FlatAttempt();

  private String file = "";
  private InputStream in = InputStream.nullInputStream();
  private long lineNumber;
  private byte[] buffer = new byte[1 << 16];
  private int position;
  private int limit;

  LogReader(OutputFolder folder, String path, boolean withText) throws IOException {
    this.folder = folder;
    this.withText = withText;
    this.files =
        folder.names(path).stream()
            .filter(FILE.asMatchPredicate())
            .map(name -> path + "/" + name.replace(Log.SUFFIX, ""))
            .distinct()
            .iterator();
  }

  @Override
  public @Nullable Attempt next() throws IOException {
    for (Attempt attempt = nextRecord(); attempt != null; attempt = nextRecord()) {
      String id = attempt.id();
      if (ended.contains(id) || endedBefore.contains(id)) {
        continue;
      }
      if (attempt.ending() == null) {
        notes.put(id, attempt);
        continue;
      }
      notes.remove(id);
      if (ended.size() == REMEMBERED_ENDINGS) {
        endedBefore = ended;
        ended = new HashSet<>();
      }
      ended.add(id);
      return attempt;
    }
    return notes.isEmpty() ? null : notes.remove(notes.keySet().iterator().next());
  }

  private @Nullable Attempt nextRecord() throws IOException {
    while (true) {
      int end = lineEnd();
      int start = position;
      boolean whole = end < limit;
      position = whole ? end + 1 : end;
      lineNumber++;
      if (LogLines.isIntact(buffer, start, end)) {
        FlatAttempt flat = header.copy();
        LogLines.decode(buffer, start, end, flat, withText);
        if (flat.get(Field.ID) == null) {
          header = flat;
        } else if (flat.get(Field.RUN_ID) == null) {
          throw damaged();
        } else {
          return flat.attempt();
        }
      } else if (whole) {
        throw damaged();
      } else if (!openNextFile()) {
        return null;
      }
    }
  }

  /** Buffers the next line. It ends at a line feed, or at {@code limit} if the file ends first. */
  private int lineEnd() throws IOException {
    for (int scanned = position; ; scanned++) {
      if (scanned == limit) {
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        scanned = limit;
        if (limit == buffer.length) {
          buffer = Arrays.copyOf(buffer, 2 * limit);
        }
        // Only the stream knows where a killed writer's file ends: HDFS lists an older length.
        limit += in.readNBytes(buffer, limit, buffer.length - limit);
      }
      if (scanned == limit || buffer[scanned] == '\n') {
        return scanned;
      }
    }
  }

  private boolean openNextFile() throws IOException {
    close();
    if (!files.hasNext()) {
      return false;
    }
    file = files.next();
    lineNumber = 0;
    try {
      in = folder.open(file + Log.SUFFIX);
    } catch (FileNotFoundException notJoined) {
      in = openPieces();
    }
    return true;
  }

  private InputStream openPieces() throws IOException {
    ByteArrayOutputStream pieces = new ByteArrayOutputStream();
    for (String name : folder.names(file)) {
      if (FILE.matcher(name).matches()) {
        folder.read(file + "/" + name).ifPresent(pieces::writeBytes);
      }
    }
    // A live writer may have joined and deleted the pieces meanwhile.
    return folder.exists(file + Log.SUFFIX)
        ? folder.open(file + Log.SUFFIX)
        : new ByteArrayInputStream(pieces.toByteArray());
  }

  private ConfigException damaged() {
    return new ConfigException(
        ("Line %d of the journal's log %s is damaged. Restore the file, or delete that line and"
                + " accept that its answer may be bought again.")
            .formatted(lineNumber, folder.location(file + Log.SUFFIX)));
  }

  @Override
  public void close() throws IOException {
    in.close();
    in = InputStream.nullInputStream();
  }
}
