package dev.warmq.jobs.render;

import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Segment;
import java.util.List;

/** What became of one row. */
public sealed interface Rendered {
  /**
   * A row's prompt.
   *
   * @param hash the request hash, which no order within a movable span changes
   * @param movable runs of two or more segments that may be sent in any order; here each is sorted
   *     by digest
   */
  record Prompt(Hash hash, List<Segment> segments, List<Span> movable) implements Rendered {}

  /** The row cannot be sent. The error names the column or limit, and holds no row text. */
  record Failed(String error) implements Rendered {}
}
