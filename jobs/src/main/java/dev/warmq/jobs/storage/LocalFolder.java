package dev.warmq.jobs.storage;

import java.io.BufferedOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.SeekableInputStream;

/**
 * A folder on a local disk. It avoids Hadoop's local file system, which ignores flushes, leaves
 * checksum files and forks a process for each new file.
 */
final class LocalFolder implements OutputFolder {
  private static final long serialVersionUID = 1L;

  private final String root;

  LocalFolder(Path root) {
    this.root = root.toAbsolutePath().toString();
  }

  /** Makes sure that no file is in the folder's way. */
  static LocalFolder at(Path root) throws NotDirectoryException {
    for (Path part = root; part != null; part = part.getParent()) {
      if (Files.isRegularFile(part)) {
        throw new NotDirectoryException(part.toString());
      }
    }
    return new LocalFolder(root);
  }

  @Override
  public String location(String path) {
    return "file:" + resolve(path);
  }

  @Override
  public OutputFolder child(String name) {
    return new LocalFolder(resolve(name));
  }

  @Override
  public boolean isFileSystem() {
    return true;
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(resolve(folder))) {
      for (Path child : children) {
        String name = child.getFileName().toString();
        entries.add(new Entry(name, child.toFile().length(), Files.isDirectory(child)));
      }
    } catch (NoSuchFileException absent) {
      return List.of();
    }
    entries.sort(Comparator.comparing(Entry::name));
    return entries;
  }

  @Override
  public boolean exists(String path) {
    return Files.exists(resolve(path), LinkOption.NOFOLLOW_LINKS);
  }

  @Override
  public long size(String path) throws IOException {
    return Files.size(resolve(path));
  }

  @Override
  public SeekableInputStream open(String path) throws IOException {
    Path file = resolve(path);
    FileInputStream in;
    try {
      in = new FileInputStream(file.toFile());
    } catch (IOException e) {
      // The JDK reports an unreadable file as a missing one, which a caller would take for empty.
      throw Files.exists(file) ? new IOException(e.getMessage(), e) : e;
    }
    return new DelegatingSeekableInputStream(in) {
      @Override
      public long getPos() throws IOException {
        return in.getChannel().position();
      }

      @Override
      public void seek(long position) throws IOException {
        in.getChannel().position(position);
      }
    };
  }

  @Override
  public OutputStream create(String path) throws IOException {
    FileOutputStream file = start(resolve(path));
    return new BufferedOutputStream(file, 1 << 16) {
      @Override
      public void close() throws IOException {
        try (file) {
          if (file.getFD().valid()) {
            flush();
            file.getFD().sync();
          }
        }
      }
    };
  }

  @Override
  public Optional<Appender> appender(String path) throws IOException {
    // Unlike a channel, a stream survives the interrupt with which Spark kills a task.
    FileOutputStream file = start(resolve(path));
    return Optional.of(
        new Appender() {
          @Override
          public void append(byte[] bytes, boolean sync) throws IOException {
            file.write(bytes);
            if (sync) {
              file.getFD().sync();
            }
          }

          @Override
          public void close() throws IOException {
            file.close();
          }
        });
  }

  @Override
  public void write(String path, byte[] content) throws IOException {
    Path file = resolve(path);
    Path draft = resolve(OutputFolder.draftOf(path, exists(path)));
    makeFolder(parent(file));
    try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
      out.write(content);
      out.getFD().sync();
    }
    rename(draft, file);
  }

  @Override
  public void move(String from, String to) throws IOException {
    makeFolder(parent(resolve(to)));
    rename(resolve(from), resolve(to));
  }

  @Override
  public void delete(String path) throws IOException {
    if (Files.isDirectory(resolve(path), LinkOption.NOFOLLOW_LINKS)) {
      for (String name : names(path)) {
        delete(path + "/" + name);
      }
    }
    Files.deleteIfExists(resolve(path));
  }

  @Override
  public RunLock lock() {
    return LocalLock.acquire(this, resolve(SCRATCH));
  }

  private Path resolve(String path) {
    return Path.of(root, path);
  }

  private static Path parent(Path file) {
    return file.resolveSibling("");
  }

  private static FileOutputStream start(Path file) throws IOException {
    makeFolder(parent(file));
    Files.createFile(file);
    syncNames(parent(file));
    return new FileOutputStream(file.toFile());
  }

  private static void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    syncNames(parent(to));
  }

  private static void makeFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      makeFolder(parent(folder));
      Files.createDirectories(folder);
      syncNames(parent(folder));
    }
  }

  /** A synced file can still vanish in a power cut until its folder is synced too. */
  private static void syncNames(Path folder) throws IOException {
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      boolean interrupted = Thread.interrupted();
      try (FileChannel channel = FileChannel.open(folder)) {
        channel.force(true);
      } finally {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }
}
