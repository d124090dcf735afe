package dev.warmq.jobs.run;

/** How a command ended. */
public enum Exit {
  /** Every row is answered, or no more failed than the job allows. */
  DONE(0),
  UNEXPECTED_ERROR(1),
  /** The job, provider or input is wrong, and nothing was sent. */
  BAD_INPUT(2),
  FAILED_ROWS(3),
  /** Stopped early; running again resumes. */
  STOPPED(4),
  /** A lock check or a fatal alert. */
  CHECK_FAILED(5);

  private final int code;

  Exit(int code) {
    this.code = code;
  }

  public int code() {
    return code;
  }
}
