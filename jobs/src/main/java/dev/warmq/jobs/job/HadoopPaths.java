package dev.warmq.jobs.job;

import dev.warmq.client.config.Setting;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;

/** The paths of a job's input and output, which may be on any Hadoop file system. */
final class HadoopPaths {
  private static final Pattern ROOTED = Pattern.compile("([A-Za-z][\\w+.-]+:)?/.*");

  private HadoopPaths() {}

  /** A relative path is a local one beside the job, whatever the cluster's default file system. */
  static String resolve(Setting setting) {
    String typed = setting.pathText();
    try {
      return (ROOTED.matcher(typed).matches() ? new Path(typed) : new Path(setting.path().toUri()))
          .toString()
          .replaceFirst("(?<=[^:/])/$", "");
    } catch (IllegalArgumentException e) {
      throw setting.error("must be a path or a URI such as s3a://bucket/folder");
    }
  }

  /** Whether the output holds files that the input's path or glob could match, or lies in one. */
  static boolean overlap(String input, String output) {
    Path in = new Path(input);
    Path out = new Path(output);
    // A path without a scheme is on the default file system, which could be the other's.
    if (in.toUri().getScheme() != null
        && out.toUri().getScheme() != null
        && !in.toUri().resolve("/").equals(out.toUri().resolve("/"))) {
      return false;
    }
    List<String> patterns = names(in);
    List<String> folders = names(out);
    return IntStream.range(0, Math.min(patterns.size(), folders.size()))
        .allMatch(i -> matches(patterns.get(i), folders.get(i)));
  }

  private static List<String> names(Path path) {
    String scheme = path.toUri().getScheme();
    String names = path.toUri().getPath();
    try {
      boolean local = scheme == null || scheme.equals("file");
      return List.of((local ? new File(names).getCanonicalPath() : names).split("[/\\\\]"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean matches(String pattern, String name) {
    try {
      return pattern.equals(name) || new GlobPattern(pattern).matches(name);
    } catch (RuntimeException notAGlob) {
      return false;
    }
  }
}
