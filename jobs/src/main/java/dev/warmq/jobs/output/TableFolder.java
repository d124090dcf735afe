package dev.warmq.jobs.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.storage.OutputFolder;
import dev.warmq.jobs.storage.RunLock;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * A folder of Parquet files that changes all at once.
 *
 * <p>Tasks write drafts under names of their own, and only the drafts of the task attempts that
 * Spark accepted are staged. Writing the list of the table's files commits the change. Every step
 * after that can be repeated, so whoever finds the list finishes the work.
 */
final class TableFolder {
  private static final String PREFIX = "part-";
  private static final String SUFFIX = ".warmq.parquet";
  private static final String SUCCESS = "_SUCCESS";

  private final OutputFolder folder;
  private final String table;
  private final String scratch;
  private final String next;
  private final String old;
  private final String fileList;

  /** A finished file that is not yet part of the table. */
  record Draft(String path, String name) implements Serializable {
    static Draft of(String table, String id) {
      return new Draft(scratch(table) + "/drafts/" + UUID.randomUUID(), fileName(id));
    }
  }

  TableFolder(OutputFolder folder, String table) {
    this.folder = folder;
    this.table = table;
    this.scratch = scratch(table);
    this.next = scratch + "/next";
    this.old = scratch + "/old";
    this.fileList = scratch + "/files";
  }

  static String fileName(String id) {
    return PREFIX + id + SUFFIX;
  }

  private static String scratch(String table) {
    return OutputFolder.SCRATCH + "/" + table;
  }

  private static boolean isOurs(String name) {
    return name.startsWith(PREFIX) && name.endsWith(SUFFIX);
  }

  /** Refuses a folder whose readers would find someone else's files mixed with ours. */
  void requireOurs() throws IOException {
    if (folder.list("").stream().anyMatch(entry -> entry.name().equals(table) && !entry.folder())) {
      throw foreign(table);
    }
    for (String name : folder.names(table)) {
      if (!isOurs(name) && !name.startsWith(".") && !name.equals(SUCCESS)) {
        throw foreign(table + "/" + name);
      }
    }
  }

  private ConfigException foreign(String path) {
    return new ConfigException(
        "warmq did not write %s, and %s/ is where it puts a table. Move it, or name another output."
            .formatted(folder.location(path), table));
  }

  Set<String> files() throws IOException {
    return folder.names(table).stream().filter(TableFolder::isOurs).collect(Collectors.toSet());
  }

  /** Finishes a committed change, and drops any other. */
  void repair(RunLock lock) throws IOException {
    Optional<byte[]> committed = folder.read(fileList);
    lock.requireHeld();
    if (committed.isPresent()) {
      Set<String> wanted = new String(committed.get(), UTF_8).lines().collect(Collectors.toSet());
      if (folder.isFileSystem()) {
        swapFolders(wanted);
      } else {
        replaceFiles(wanted);
      }
      folder.delete(fileList);
    }
    folder.delete(scratch);
  }

  /** Makes the table hold the drafts and those of its files that are {@code kept}. */
  void publish(RunLock lock, List<Draft> drafts, Collection<String> kept) throws IOException {
    StringBuilder wanted = new StringBuilder();
    for (Draft draft : drafts) {
      folder.move(draft.path(), next + "/" + draft.name());
      wanted.append(draft.name()).append('\n');
    }
    kept.forEach(name -> wanted.append(name).append('\n'));
    if (folder.isFileSystem()) {
      folder.write(next + "/" + SUCCESS, new byte[0]);
    }
    lock.requireHeld();
    folder.write(fileList, wanted.toString().getBytes(UTF_8));
    repair(lock);
  }

  /** Adds files one by one, for a table that is right with any of them. The first come at once. */
  void append(RunLock lock, List<Draft> drafts) throws IOException {
    if (files().isEmpty()) {
      publish(lock, drafts, List.of());
      return;
    }
    for (Draft draft : drafts) {
      lock.requireHeld();
      folder.move(draft.path(), table + "/" + draft.name());
    }
    folder.delete(scratch);
  }

  private void swapFolders(Set<String> wanted) throws IOException {
    if (!folder.exists(next)) {
      return;
    }
    if (folder.exists(table)) {
      folder.move(table, old);
    }
    for (String name : folder.names(old)) {
      if (isOurs(name) ? wanted.contains(name) : !name.equals(SUCCESS)) {
        folder.move(old + "/" + name, next + "/" + name);
      }
    }
    folder.move(next, table);
  }

  private void replaceFiles(Set<String> wanted) throws IOException {
    folder.delete(table + "/" + SUCCESS);
    Set<String> present = files();
    for (String name : present) {
      if (!wanted.contains(name)) {
        folder.delete(table + "/" + name);
      }
    }
    for (String name : folder.names(next)) {
      if (!present.contains(name)) {
        folder.move(next + "/" + name, table + "/" + name);
      }
    }
    folder.write(table + "/" + SUCCESS, new byte[0]);
  }
}
