package dev.warmq.client.call;

import java.io.Serializable;

/** What went wrong with an attempt, and what that means for its request. */
public record Failure(Cause cause, String detail, Standing standing) implements Serializable {

  /** Where the failure leaves the request. */
  public enum Standing {
    /** Still pending: this run or the next sends it again. */
    PENDING,
    /** Failed, having used this run's attempts. The next run tries again. */
    EXHAUSTED,
    /** Failed in a way that would only repeat, so it is sent again only when the user asks. */
    FINAL
  }
}
