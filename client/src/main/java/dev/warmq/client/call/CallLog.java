package dev.warmq.client.call;

import java.io.IOException;
import java.util.List;

/** Where attempts are kept. One thread writes to it. */
@FunctionalInterface
public interface CallLog {
  /** Returns once the attempts would survive a kill. After a failure it may be called again. */
  void write(List<Attempt> attempts) throws IOException;
}
