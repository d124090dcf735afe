package dev.warmq.jobs.input;

import dev.warmq.client.config.ConfigException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;

/**
 * Finds each file under a path or glob once. Hadoop's own search fails on a name with a colon, and
 * takes a folder such as {@code data [1]} for a pattern.
 */
final class FileListing {
  private final FileSystem fs;
  private final List<FileStatus> files = new ArrayList<>();
  private final Set<String> seen = new HashSet<>();

  // They are followed last, so that a file is found under its own name rather than a link's.
  private final Deque<FileStatus> links = new ArrayDeque<>();

  private FileListing(FileSystem fs) {
    this.fs = fs;
  }

  /** What a path names: itself if it exists, and otherwise its matches as a glob. */
  static List<FileStatus> matches(FileSystem fs, Path pattern) throws IOException {
    Path fixed = existingPart(fs, pattern);
    List<FileStatus> start = List.of(fs.getFileStatus(fixed));
    if (fixed.equals(pattern)) {
      return start;
    }
    String rest = pattern.toUri().getPath().substring(fixed.toUri().getPath().length());
    List<FileStatus> matches = new ArrayList<>();
    for (String alternative : GlobExpander.expand(rest)) {
      List<FileStatus> level = start;
      for (String name : alternative.replaceFirst("^/", "").split("/")) {
        level = children(fs, level, new GlobFilter(name));
      }
      matches.addAll(level);
    }
    return matches;
  }

  /** The longest start of a qualified path that exists. */
  static Path existingPart(FileSystem fs, Path path) throws IOException {
    Path part = path;
    while (part.getParent() != null && !fs.exists(part)) {
      part = part.getParent();
    }
    return part;
  }

  /** The files that are not hidden among these and below them, in order. */
  static List<FileStatus> filesIn(FileSystem fs, List<FileStatus> matches) throws IOException {
    FileListing listing = new FileListing(fs);
    for (FileStatus match : matches) {
      if (match.isDirectory() && matches.size() == 1 || !isHidden(match)) {
        listing.visit(match);
      }
    }
    while (!listing.links.isEmpty()) {
      listing.collect(listing.links.remove());
    }
    listing.files.sort(Comparator.comparing(FileStatus::getPath));
    return listing.files;
  }

  private static List<FileStatus> children(FileSystem fs, List<FileStatus> parents, GlobFilter name)
      throws IOException {
    List<FileStatus> children = new ArrayList<>();
    for (FileStatus parent : parents) {
      if (parent.isDirectory()) {
        children.addAll(Arrays.asList(fs.listStatus(parent.getPath(), name)));
      }
    }
    return children;
  }

  private void visit(FileStatus entry) throws IOException {
    if (isLocal(entry) && Files.isSymbolicLink(new File(entry.getPath().toUri()).toPath())) {
      links.add(entry);
    } else {
      collect(entry);
    }
  }

  private void collect(FileStatus entry) throws IOException {
    Path path = entry.getPath();
    if (!seen.add(isLocal(entry) ? new File(path.toUri()).getCanonicalPath() : path.toString())) {
      return;
    }
    if (!entry.isDirectory()) {
      files.add(entry);
      return;
    }
    for (FileStatus child : fs.listStatus(path)) {
      if (List.of("_delta_log", ".hoodie").contains(child.getPath().getName())) {
        throw new ConfigException(
            "input.path: %s is a table whose files include deleted rows. Name it in input.table."
                .formatted(InputFiles.show(path)));
      } else if (!isHidden(child)) {
        visit(child);
      }
    }
  }

  private static boolean isLocal(FileStatus entry) {
    return "file".equals(entry.getPath().toUri().getScheme());
  }

  private static boolean isHidden(FileStatus entry) {
    String name = entry.getPath().getName();
    return name.startsWith(".")
        || name.startsWith("_") && !name.contains("=")
        || name.endsWith("._COPYING_");
  }
}
