package dev.warmq.jobs.plan;

import dev.warmq.client.request.Request;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.render.Renderer;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * One request to show to the user.
 *
 * @param forkDepths rising: the length in segments of each prefix after which another request to
 *     send parts from this one
 */
public record Preview(Request request, List<Integer> forkDepths) {

  /** Reads one partition of the input, up to the request's row. */
  static Preview of(
      Outline outline, List<Integer> forkDepths, JavaRDD<InternalRow> input, Renderer renderer) {
    int wanted = Locator.partition(outline.locator());
    Ticket ticket = new Ticket(0, outline.hash(), 0, 0, outline.order());
    long row = Locator.index(outline.locator());
    Segment[] segments =
        Summaries.collect(
                Partitions.slice(input, wanted, wanted + 1),
                (index, partition) ->
                    ticket
                        .render(renderer, new RowReader(partition).skipTo(row))
                        .toArray(Segment[]::new))
            .get(0);
    int groupDepth = forkDepths.isEmpty() ? 0 : forkDepths.get(forkDepths.size() - 1);
    return new Preview(
        new Request(
            outline.hash(),
            groupDepth == 0 ? null : outline.path().prefix(groupDepth),
            List.of(segments)),
        forkDepths);
  }
}
