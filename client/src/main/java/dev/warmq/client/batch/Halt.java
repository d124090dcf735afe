package dev.warmq.client.batch;

import dev.warmq.client.limit.Stop;
import java.io.IOException;

/** Ends the work at once. Open batches keep running, for a later run to collect. */
final class Halt extends Exception {
  private static final long serialVersionUID = 1L;

  final Stop why;

  Halt(Stop why) {
    super(why.detail(), null, false, false);
    this.why = why;
  }

  static Stop storage(IOException e) {
    return new Stop(Stop.Reason.STORAGE, "a batch cannot be stored: " + e);
  }
}
