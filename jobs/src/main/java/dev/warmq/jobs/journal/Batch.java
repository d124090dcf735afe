package dev.warmq.jobs.journal;

import dev.warmq.client.call.Attempt;
import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of the journal that one task reads. */
record Batch(List<Source> sources) implements Serializable {

  /** Packs neighbours together while they stay within {@code limit} bytes. */
  static List<Batch> pack(List<? extends Source> sources, long limit) {
    List<Batch> batches = new ArrayList<>();
    List<Source> current = new ArrayList<>();
    long bytes = 0;
    for (Source source : sources) {
      if (current.isEmpty() || bytes + source.bytes() > limit) {
        current = new ArrayList<>();
        batches.add(new Batch(current));
        bytes = 0;
      }
      current.add(source);
      bytes += source.bytes();
    }
    return batches;
  }

  static long bytes(List<? extends Source> sources) {
    return sources.stream().mapToLong(Source::bytes).sum();
  }

  AttemptReader open(OutputFolder folder, boolean withText) {
    Iterator<Source> remaining = sources.iterator();
    return new AttemptReader() {
      private @Nullable AttemptReader current;

      @Override
      public @Nullable Attempt next() throws IOException {
        Attempt attempt = current == null ? null : current.next();
        while (attempt == null && remaining.hasNext()) {
          close();
          current = remaining.next().open(folder, withText);
          attempt = current.next();
        }
        return attempt;
      }

      @Override
      public void close() throws IOException {
        if (current != null) {
          current.close();
          current = null;
        }
      }
    };
  }
}
