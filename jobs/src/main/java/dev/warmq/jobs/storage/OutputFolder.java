package dev.warmq.jobs.storage;

import dev.warmq.client.config.ConfigException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.NotDirectoryException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.io.SeekableInputStream;

/**
 * The folder that a job writes to. Paths are relative to it, with {@code /} between names. Writing
 * makes missing parents, and reading a missing file throws {@link FileNotFoundException}.
 */
public interface OutputFolder extends Serializable {
  /** Holds what matters only while a run is alive: the lock and half-written tables. */
  String SCRATCH = ".warmq";

  /** A file or folder in a listing. On HDFS, the size of a file that was never closed lags. */
  record Entry(String name, long bytes, boolean folder) {}

  /** A file that grows. */
  interface Appender extends AutoCloseable {
    /** The bytes survive a kill on return, and with {@code sync} a power cut too. */
    void append(byte[] bytes, boolean sync) throws IOException;

    @Override
    void close() throws IOException;
  }

  /** Writes nothing. {@code location} is a Hadoop path. */
  static OutputFolder at(String location, Configuration hadoop) {
    try {
      Path path = new Path(location);
      String scheme = path.toUri().getScheme();
      if ("file".equals(scheme == null ? FileSystem.getDefaultUri(hadoop).getScheme() : scheme)) {
        return LocalFolder.at(java.nio.file.Path.of(path.toUri().getPath()));
      }
      return new HadoopFolder(path.getFileSystem(hadoop).makeQualified(path), hadoop);
    } catch (NotDirectoryException e) {
      throw new ConfigException(
          "The output must be a folder, but %s is a file.".formatted(e.getFile()), e);
    } catch (IOException | RuntimeException e) {
      throw new ConfigException(
          "Cannot open the output %s: %s. Check the path, and that Spark has its file system's jars."
              .formatted(location, e.getMessage()),
          e);
    }
  }

  /** The path of a run's own file, such as its summary. */
  static String runFile(String runId, String name) {
    return "runs/" + runId + "/" + name;
  }

  /** The ids of the runs that left files under {@code runs/}, oldest first. */
  default List<String> runs() throws IOException {
    return names("runs").stream().filter(RunIds::isValid).toList();
  }

  default List<String> names(String folder) throws IOException {
    return list(folder).stream().map(Entry::name).toList();
  }

  /** The whole of a small file, if it exists. */
  default Optional<byte[]> read(String path) throws IOException {
    try (InputStream in = open(path)) {
      return Optional.of(in.readAllBytes());
    } catch (FileNotFoundException absent) {
      return Optional.empty();
    }
  }

  /**
   * As {@link #read}, for a file that {@link #write} replaces. Some stores, such as ADLS, delete
   * the old file before they rename the new one, and a kill in between leaves only the new one.
   */
  default Optional<byte[]> readReplaced(String path) throws IOException {
    Optional<byte[]> content = read(path);
    if (content.isEmpty() && isFileSystem()) {
      content = read(draftOf(path, true));
      // A live writer may have finished the rename meanwhile.
      return content.isPresent() ? content : read(path);
    }
    return content;
  }

  /** Deletes a file that {@link #readReplaced} reads. */
  default void deleteReplaced(String path) throws IOException {
    delete(draftOf(path, true));
    delete(path);
  }

  /** Where a file is written before it gets its name. A replacement is whole once it is alone. */
  static String draftOf(String path, boolean replacement) {
    int name = path.lastIndexOf('/') + 1;
    return path.substring(0, name) + "." + path.substring(name) + (replacement ? ".tmp" : ".new");
  }

  /** The path as a pattern that matches it alone, since Spark reads any path as a glob. */
  static String asGlob(String location) {
    return location.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
  }

  /** The full Hadoop path, for messages and for other readers. The empty path names this folder. */
  String location(String path);

  /** A folder inside this one, with a lock and a journal of its own. */
  OutputFolder child(String name);

  /** Whether files can grow and folders be renamed in one step, which object stores cannot do. */
  boolean isFileSystem();

  /** Sorted by name, and empty for a missing folder. */
  List<Entry> list(String folder) throws IOException;

  boolean exists(String path) throws IOException;

  long size(String path) throws IOException;

  SeekableInputStream open(String path) throws IOException;

  /** Starts a file that is durable once closed. */
  OutputStream create(String path) throws IOException;

  /** Starts a file that grows, or gives nothing where appended bytes cannot be made durable. */
  Optional<Appender> appender(String path) throws IOException;

  /** Writes or replaces a small file, durably. No reader finds a part of it. */
  void write(String path, byte[] content) throws IOException;

  /** Moves a file or folder to a path that does not exist yet. */
  void move(String from, String to) throws IOException;

  /** Deletes a file or a whole folder, if it exists. */
  void delete(String path) throws IOException;

  /**
   * Takes the right to write here. After a kill on HDFS or an object store, this waits for the dead
   * run's lease to lapse.
   *
   * @throws ConfigException if a live run holds it, or the folder cannot be written
   */
  RunLock lock();
}
