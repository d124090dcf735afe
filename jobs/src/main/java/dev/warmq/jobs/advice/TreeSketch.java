package dev.warmq.jobs.advice;

import dev.warmq.jobs.estimate.Traffic;
import java.io.Serializable;

/**
 * What a perfect cache makes of some paths, found without sorting them: each distinct prefix pays
 * once for the text that it adds, and all the rest is read. Repeated rows change nothing.
 */
final class TreeSketch implements Serializable {
  private static final long serialVersionUID = 1L;

  private final double minimumBytes;
  private final Sketch requests;
  private final Sketch prefixes;

  /** Each path's shortest prefix that can be cached. All calls but the first to have it read. */
  private final Sketch openings;

  TreeSketch(double minimumBytes, int capacity) {
    this.minimumBytes = minimumBytes;
    requests = new Sketch(capacity);
    prefixes = new Sketch(capacity);
    openings = new Sketch(capacity);
  }

  void add(Paths.Path path) {
    long prefix = 0;
    int bytes = 0;
    int booked = 0;
    for (int i = 0; i < path.length; i++) {
      boolean last = i == path.length - 1;
      // Naming the end alike in every layout makes most of the sampling error cancel between them.
      prefix = last ? path.request : Sketch.mix(prefix, path.hashes[i]);
      bytes += path.sizes[i];
      if (last || bytes >= minimumBytes) {
        if (booked == 0) {
          openings.add(prefix, 1, 0);
        }
        prefixes.add(prefix, bytes - booked, path.request);
        booked = bytes;
      }
    }
    requests.add(path.request, bytes, 0);
  }

  TreeSketch merge(TreeSketch other) {
    requests.merge(other.requests);
    prefixes.merge(other.prefixes);
    openings.merge(other.openings);
    return this;
  }

  Traffic traffic() {
    double calls = requests.count();
    double bytes = requests.weight();
    return new Traffic(
        calls,
        bytes,
        Math.max(0, bytes - prefixes.weight()),
        prefixes.sharedWeight(),
        Math.max(0, calls - openings.count()));
  }
}
