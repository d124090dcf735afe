package dev.warmq.jobs.input;

import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.job.Source;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * The files that a path or glob names, listed once, so that every pass reads the same ones.
 *
 * @param base the folder below which {@code name=value} folders are columns
 */
record InputFiles(
    SparkSession spark, Configuration hadoop, Path pattern, Path base, List<FileStatus> files) {
  private static final int READERS = 16;

  // Hadoop's usual local file system cannot open a name with a colon, or a file edited by hand
  // beside its old checksum.
  private static final Map<String, String> PLAIN_LOCAL_FILES =
      Map.of(
          "fs.file.impl", RawLocalFileSystem.class.getName(), "fs.file.impl.disable.cache", "true");

  /** Looks into one file. */
  interface Inspector<T> {
    T inspect(FileStatus file) throws IOException;
  }

  static InputFiles list(SparkSession spark, String path) {
    Configuration hadoop = spark.sessionState().newHadoopConf();
    PLAIN_LOCAL_FILES.forEach(hadoop::set);
    Path pattern = new Path(path);
    try {
      FileSystem fs = pattern.getFileSystem(hadoop);
      Path qualified = fs.makeQualified(pattern);
      List<FileStatus> matches = FileListing.matches(fs, qualified);
      if (matches.isEmpty() && !isGlob(qualified.toUri().getPath())) {
        throw new ConfigException("input.path: %s does not exist.".formatted(show(pattern)));
      }
      List<FileStatus> files = FileListing.filesIn(fs, matches);
      if (files.isEmpty()) {
        throw new ConfigException(
            "input.path: no file found at %s. Names that start with _ or . are not read."
                .formatted(show(pattern)));
      }
      Path fixed = FileListing.existingPart(fs, qualified);
      Path base = fs.getFileStatus(fixed).isDirectory() ? fixed : fixed.getParent();
      return new InputFiles(spark, hadoop, pattern, base, files);

    } catch (IOException e) {
      throw new ConfigException(
          "input.path: cannot list %s: %s".formatted(show(pattern), e.getMessage()), e);
    }
  }

  /** A path as its owner would write it. */
  static String show(Path path) {
    return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : path.toString();
  }

  static boolean isGlob(String path) {
    return !OutputFolder.asGlob(path).equals(path);
  }

  FSDataInputStream open(FileStatus file) throws IOException {
    return file.getPath().getFileSystem(hadoop).open(file.getPath());
  }

  /** Decompresses by extension, as Spark does, and fails on bytes that it cannot decode. */
  BufferedReader openText(FileStatus file, Charset encoding) throws IOException {
    CompressionCodec codec = new CompressionCodecFactory(hadoop).getCodec(file.getPath());
    InputStream bytes = codec == null ? open(file) : codec.createInputStream(open(file));
    return new BufferedReader(
        new InputStreamReader(
            BOMInputStream.builder().setInputStream(bytes).get(), encoding.newDecoder()));
  }

  /** Goes by the first file that has a known extension, before any for compression. */
  Source.Format format() {
    for (FileStatus file : files) {
      String name = file.getPath().getName();
      if (name.matches("(?i).*\\.(csv|tsv)(\\.(gz|bz2))?")) {
        return Source.Format.CSV;
      } else if (name.matches("(?i).*\\.(jsonl|ndjson|json)(\\.(gz|bz2))?")) {
        return Source.Format.JSONL;
      } else if (name.matches("(?i).*\\.parquet")) {
        break;
      }
    }
    return Source.Format.PARQUET;
  }

  /** Inspects several files at once, since an object store is slow to answer each. */
  <T> List<T> inspect(String format, Inspector<T> inspector) {
    ExecutorService readers = Executors.newFixedThreadPool(READERS);
    try {
      List<CompletableFuture<T>> results =
          files.stream()
              .map(
                  file ->
                      CompletableFuture.supplyAsync(
                          () -> inspect(file, format, inspector), readers))
              .toList();
      return results.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof ConfigException cause ? cause : e;
    } finally {
      readers.shutdownNow();
    }
  }

  /** The columns that a file's {@code name=value} folders give it. */
  List<String> folderColumns(FileStatus file) {
    return List.copyOf(FolderColumns.of(base, file).keySet());
  }

  /** A session of our own with the caller's settings and these, so that the caller's stay as is. */
  SparkSession session(Map<String, String> settings) {
    SparkSession session = spark.newSession();
    Iterator<Tuple2<String, String>> inherited = spark.conf().getAll().iterator();
    while (inherited.hasNext()) {
      Tuple2<String, String> setting = inherited.next();
      session.sessionState().conf().setConfString(setting._1(), setting._2());
    }
    session.conf().set("spark.sql.session.timeZone", "UTC");
    session.conf().set("spark.sql.files.ignoreCorruptFiles", false);
    session.conf().set("spark.sql.files.ignoreMissingFiles", false);
    // Above this many files, Spark lists them again in a job with one task for each.
    session.conf().set("spark.sql.sources.parallelPartitionDiscovery.threshold", 1000);
    // The default differs between Spark lines, and with it a filter would stop at one odd value.
    session.conf().set("spark.sql.ansi.enabled", false);
    PLAIN_LOCAL_FILES.forEach(session.conf()::set);
    settings.forEach(session.conf()::set);
    return session;
  }

  @Override
  public String toString() {
    return show(pattern);
  }

  private static <T> T inspect(FileStatus file, String format, Inspector<T> inspector) {
    try {
      return inspector.inspect(file);
    } catch (ConfigException e) {
      throw e;
    } catch (CharacterCodingException e) {
      throw new ConfigException(
          ("%s is not valid text in its encoding. Save it as UTF-8, or for CSV set "
                  + "input.csv.encoding, for example to windows-1252 or UTF-16.")
              .formatted(show(file.getPath())),
          e);
    } catch (IOException | RuntimeException e) {
      String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new ConfigException(
          "Cannot read %s as %s: %s".formatted(show(file.getPath()), format, reason), e);
    }
  }
}
