package dev.warmq.jobs.job;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Where a job's rows are stored. */
public sealed interface Source extends Serializable {
  /** A table or view in the session's catalog. */
  record Table(String name) implements Source {}

  /**
   * A file, folder or glob.
   *
   * @param path a Hadoop path
   * @param format null to go by the files' extension
   */
  record Files(String path, @Nullable Format format, Csv csv) implements Source {}

  enum Format {
    PARQUET,
    CSV,
    JSONL
  }

  /**
   * How CSV files are written.
   *
   * @param delimiter null for the usual one under which the header names the id column
   * @param escape precedes a quote inside a quoted value
   */
  record Csv(@Nullable Character delimiter, char escape, String encoding) implements Serializable {}
}
