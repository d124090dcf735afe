package dev.warmq.jobs.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.spark.util.SerializableConfiguration;

/** A folder on HDFS, or on an object store, where a file appears whole when it is closed. */
final class HadoopFolder implements OutputFolder {
  private static final long serialVersionUID = 1L;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final Set<String> FILE_SYSTEMS = Set.of("hdfs", "viewfs", "abfs", "abfss");

  private final Path root;
  private final SerializableConfiguration hadoop;

  HadoopFolder(Path root, Configuration hadoop) {
    this.root = root;
    this.hadoop = new SerializableConfiguration(hadoop);
  }

  @Override
  public String location(String path) {
    return resolve(path).toString();
  }

  @Override
  public OutputFolder child(String name) {
    return new HadoopFolder(resolve(name), hadoop.value());
  }

  @Override
  public boolean isFileSystem() {
    return FILE_SYSTEMS.contains(root.toUri().getScheme());
  }

  @Override
  public List<Entry> list(String folder) throws IOException {
    try {
      return Arrays.stream(files().listStatus(resolve(folder)))
          .map(file -> new Entry(file.getPath().getName(), file.getLen(), file.isDirectory()))
          .sorted(Comparator.comparing(Entry::name))
          .toList();
    } catch (FileNotFoundException absent) {
      return List.of();
    }
  }

  @Override
  public boolean exists(String path) throws IOException {
    return files().exists(resolve(path));
  }

  @Override
  public long size(String path) throws IOException {
    return files().getFileStatus(resolve(path)).getLen();
  }

  @Override
  public SeekableInputStream open(String path) throws IOException {
    return HadoopStreams.wrap(files().open(resolve(path)));
  }

  @Override
  public OutputStream create(String path) throws IOException {
    // HDFS would otherwise let a closed segment sit in memory while its logs are deleted.
    EnumSet<CreateFlag> flags =
        EnumSet.of(CreateFlag.CREATE, CreateFlag.OVERWRITE, CreateFlag.SYNC_BLOCK);
    Path file = resolve(path);
    FileSystem files = files();
    return files.create(
        file,
        FsPermission.getFileDefault(),
        flags,
        BUFFER_BYTES,
        files.getDefaultReplication(file),
        files.getDefaultBlockSize(file),
        null);
  }

  @Override
  public Optional<Appender> appender(String path) throws IOException {
    if (!isFileSystem()) {
      return Optional.empty();
    }
    FSDataOutputStream file = files().create(resolve(path), false);
    if (!file.hasCapability(StreamCapabilities.HSYNC)) {
      // An erasure-coded HDFS folder accepts a sync and does nothing.
      file.close();
      delete(path);
      return Optional.empty();
    }
    return Optional.of(
        new Appender() {
          @Override
          public void append(byte[] bytes, boolean sync) throws IOException {
            file.write(bytes);
            if (sync) {
              file.hsync();
            } else {
              file.hflush();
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
    if (!isFileSystem()) {
      // Closing publishes the object, so it must not follow a write that failed halfway.
      OutputStream out = create(path);
      out.write(content);
      out.close();
      return;
    }
    Path draft = resolve(OutputFolder.draftOf(path, exists(path)));
    try (FSDataOutputStream out = files().create(draft)) {
      out.write(content);
      out.hsync();
    }
    FileContext.getFileContext(root.toUri(), hadoop.value())
        .rename(draft, file, Options.Rename.OVERWRITE);
  }

  @Override
  public void move(String from, String to) throws IOException {
    files().mkdirs(resolve(to).getParent());
    if (!files().rename(resolve(from), resolve(to))) {
      throw new IOException("Cannot move %s to %s".formatted(location(from), location(to)));
    }
  }

  @Override
  public void delete(String path) throws IOException {
    if (!files().delete(resolve(path), true) && exists(path)) {
      throw new IOException("Cannot delete " + location(path));
    }
  }

  @Override
  public RunLock lock() {
    return Lease.acquire(this, Lease.BEAT);
  }

  private Path resolve(String path) {
    return path.isEmpty() ? root : new Path(root, path);
  }

  private FileSystem files() throws IOException {
    return root.getFileSystem(hadoop.value());
  }
}
