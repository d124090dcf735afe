package dev.warmq.jobs.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A lock of the operating system, which ends with its process. */
final class LocalLock extends RunLock {
  // Closing any channel to a file drops the process's lock on it, so a rival in this JVM must be
  // turned away before it opens one.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private LocalLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static RunLock acquire(OutputFolder folder, Path scratch) {
    try {
      Path file = Files.createDirectories(scratch).toRealPath().resolve("lock");
      if (!HELD.add(file)) {
        throw taken(folder);
      }
      FileChannel channel = null;
      try {
        channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
          throw taken(folder);
        }
        return new LocalLock(file, channel);
      } catch (IOException | RuntimeException e) {
        if (channel != null) {
          channel.close();
        }
        HELD.remove(file);
        throw e;
      }
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (channel.isOpen()) {
      channel.close();
      HELD.remove(file);
    }
  }
}
