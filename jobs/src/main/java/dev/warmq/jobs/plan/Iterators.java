package dev.warmq.jobs.plan;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Lazy iterators for the bodies of Spark tasks. */
public final class Iterators {
  private Iterators() {}

  @FunctionalInterface
  public interface Source<T> {
    /** The next element, or null at the end. */
    @Nullable T next();
  }

  public static <T> Iterator<T> generate(Source<T> source) {
    return new Iterator<>() {
      private @Nullable T ahead;
      private boolean ended;

      @Override
      public boolean hasNext() {
        if (ahead == null && !ended) {
          ahead = source.next();
          ended = ahead == null;
        }
        return !ended;
      }

      @Override
      public T next() {
        T next = hasNext() ? ahead : null;
        if (next == null) {
          throw new NoSuchElementException();
        }
        ahead = null;
        return next;
      }
    };
  }
}
