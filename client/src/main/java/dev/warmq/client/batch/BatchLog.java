package dev.warmq.client.batch;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.CallLog;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Where open batches are kept. Each change would survive a kill once its method returns. */
public interface BatchLog {
  /** The endings of one batch's items. */
  interface Endings extends CallLog, Closeable {}

  /** Stores a new batch with a note for each item. */
  void add(OpenBatch batch, List<Attempt> notes) throws IOException;

  void update(OpenBatch batch) throws IOException;

  List<Attempt> notes(OpenBatch batch) throws IOException;

  /**
   * Discards any endings written for the batch before. The new ones count only once it is stored as
   * collected, so each item ends exactly once.
   */
  Endings endings(OpenBatch batch) throws IOException;

  void remove(OpenBatch batch) throws IOException;

  /** What a user would delete to give the batch up. */
  String location(OpenBatch batch);
}
