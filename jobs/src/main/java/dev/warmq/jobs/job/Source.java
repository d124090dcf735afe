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
   * @param quoteGiven whether the job chose the quote, so that no quote is taken for a stray one
   * @param escape precedes a quote inside a quoted value
   */
  record Csv(
      @Nullable Character delimiter, char quote, boolean quoteGiven, char escape, String encoding)
      implements Serializable {
    /** Turns quoting off, as it does in Spark. */
    public static final char NO_QUOTE = 0;
  }
}
