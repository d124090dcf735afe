package dev.warmq.jobs.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.parquet.io.SeekableInputStream;

/**
 * A local folder that can act as an object store, and that can stop changing after some steps, as
 * it would if its writer were killed or its disk were full.
 */
public record FaultyFolder(OutputFolder real, boolean isFileSystem) implements OutputFolder {
  // Static, so that the copies in Spark's tasks share them.
  private static final Map<String, AtomicLong> STEPS_LEFT = new ConcurrentHashMap<>();

  public static FaultyFolder at(Path root, boolean isFileSystem) {
    return new FaultyFolder(new LocalFolder(root), isFileSystem);
  }

  public void failAfter(long steps) {
    stepsLeft().set(steps);
  }

  /** Works again, and says whether any step had failed. */
  public boolean heal() {
    return stepsLeft().getAndSet(Long.MAX_VALUE) < 0;
  }

  private AtomicLong stepsLeft() {
    return STEPS_LEFT.computeIfAbsent(location(""), root -> new AtomicLong(Long.MAX_VALUE));
  }

  private void step() throws IOException {
    if (stepsLeft().getAndDecrement() <= 0) {
      throw new IOException("No space left on device");
    }
  }

  @Override
  public String location(String path) {
    return real.location(path);
  }

  @Override
  public OutputFolder child(String name) {
    return new FaultyFolder(real.child(name), isFileSystem);
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    return real.list(folder);
  }

  @Override
  public boolean exists(String path) throws IOException {
    return real.exists(path);
  }

  @Override
  public long size(String path) throws IOException {
    return real.size(path);
  }

  @Override
  public SeekableInputStream open(String path) throws IOException {
    return real.open(path);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    try {
      step();
    } catch (IOException e) {
      real.write(path, new byte[] {'P', 'A'});
      throw e;
    }
    return real.create(path);
  }

  @Override
  public Optional<Appender> appender(String path) throws IOException {
    if (!isFileSystem) {
      return Optional.empty();
    }
    step();
    Appender file = real.appender(path).orElseThrow();
    return Optional.of(
        new Appender() {
          @Override
          public void append(byte[] bytes, boolean sync) throws IOException {
            int most = bytes.length * 3 / 4;
            file.append(Arrays.copyOf(bytes, most), false);
            step();
            file.append(Arrays.copyOfRange(bytes, most, bytes.length), false);
            step();
          }

          @Override
          public void close() throws IOException {
            file.close();
          }
        });
  }

  @Override
  public void write(String path, byte[] content) throws IOException {
    step();
    if (isFileSystem && exists(path)) {
      // As on ADLS, whose rename deletes its target first.
      String draft = OutputFolder.draftOf(path, true);
      real.write(draft, content);
      real.delete(path);
      step();
      real.move(draft, path);
    } else {
      real.write(path, content);
    }
    step();
  }

  @Override
  public void move(String from, String to) throws IOException {
    step();
    if (!isFileSystem) {
      write(to, real.read(from).orElseThrow());
      real.delete(from);
    } else {
      real.move(from, to);
    }
  }

  @Override
  public void delete(String path) throws IOException {
    for (Entry entry : isFolder(path) ? list(path) : List.<Entry>of()) {
      delete(path + "/" + entry.name());
    }
    if (exists(path)) {
      step();
      real.delete(path);
    }
  }

  private boolean isFolder(String path) {
    return Path.of(location(path).substring("file:".length())).toFile().isDirectory();
  }

  @Override
  public RunLock lock() {
    return real.lock();
  }
}
