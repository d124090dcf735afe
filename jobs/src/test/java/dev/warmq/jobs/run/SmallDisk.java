package dev.warmq.jobs.run;

import dev.warmq.jobs.Scenario;
import dev.warmq.jobs.TestSpark;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** The local disk under a scheme of its own, whose journal a test can fill up. */
public final class SmallDisk extends RawLocalFileSystem {
  private static volatile Exception failure;

  /** Moves a job's output here. */
  static void holdOutputOf(Scenario job) {
    free();
    TestSpark.session()
        .sparkContext()
        .hadoopConfiguration()
        .set("fs.small.impl", SmallDisk.class.getName());
    job.set("output", "small://" + job.folder().resolve("out"));
  }

  static void fill() {
    failWith(new IOException("No space left on device"));
  }

  static void failWith(Exception problem) {
    failure = problem;
  }

  static void free() {
    failure = null;
  }

  @Override
  public URI getUri() {
    return URI.create("small:///");
  }

  @Override
  public FSDataOutputStream create(
      Path file,
      FsPermission permission,
      boolean overwrite,
      int buffer,
      short replication,
      long block,
      Progressable progress)
      throws IOException {
    Exception problem = file.toString().contains("/journal/") ? failure : null;
    if (problem instanceof RuntimeException unchecked) {
      throw unchecked;
    }
    if (problem != null) {
      throw new IOException(problem.getMessage());
    }
    return super.create(file, permission, overwrite, buffer, replication, block, progress);
  }

  /** Hadoop would start a process for each file. */
  @Override
  public void setPermission(Path file, FsPermission permission) {}
}
