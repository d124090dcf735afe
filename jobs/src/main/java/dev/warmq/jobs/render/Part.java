package dev.warmq.jobs.render;

import dev.warmq.client.request.Segment;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/** Renders one part of a prompt, or throws {@link BadRow}. */
interface Part {
  void add(InternalRow row, List<Segment> to);
}
