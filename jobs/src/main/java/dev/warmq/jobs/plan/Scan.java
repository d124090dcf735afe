package dev.warmq.jobs.plan;

import dev.warmq.client.request.Hash;
import dev.warmq.jobs.render.Rendered;
import dev.warmq.jobs.render.Renderer;
import dev.warmq.jobs.render.Span;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The first pass over the input, which renders every row and keeps its skeleton. */
record Scan(JavaRDD<Skeleton> skeletons, Totals totals) {

  /**
   * @param bytes of the skeletons
   */
  record Totals(long rows, long failedRows, long bytes) implements Serializable {
    Totals plus(Totals other) {
      return new Totals(rows + other.rows, failedRows + other.failedRows, bytes + other.bytes);
    }
  }

  static Scan of(JavaRDD<InternalRow> rows, Renderer renderer, Ids ids, Storage storage) {
    JavaRDD<byte[]> encoded =
        rows.mapPartitionsWithIndex(
            (index, partition) -> Iterators.generate(new Pass(index, partition, renderer, ids)),
            false);
    JavaRDD<Skeleton> skeletons = storage.persist("rows", encoded).map(Skeleton::new);
    return new Scan(
        skeletons,
        Summaries.collect(skeletons, (index, partition) -> count(partition)).stream()
            .reduce(new Totals(0, 0, 0), Totals::plus));
  }

  Optional<Outline> firstOutline() {
    return skeletons.filter(row -> !row.hasFailed()).map(Skeleton::outline).take(1).stream()
        .findFirst()
        .map(Outline::decode);
  }

  private static Totals count(Iterator<Skeleton> skeletons) {
    long rows = 0;
    long failed = 0;
    long bytes = 0;
    while (skeletons.hasNext()) {
      Skeleton skeleton = skeletons.next();
      rows++;
      failed += skeleton.hasFailed() ? 1 : 0;
      bytes += skeleton.encoded().length;
    }
    return new Totals(rows, failed, bytes);
  }

  private static final class Pass implements Iterators.Source<byte[]> {
    private final RowReader rows;
    private final Renderer renderer;
    private final Ids ids;
    private final RowBytes idBytes;
    private final RowBytes carriedBytes;
    private long locator;
    private byte[] carried = {};

    Pass(int partition, Iterator<InternalRow> rows, Renderer renderer, Ids ids) {
      this.rows = new RowReader(rows);
      this.renderer = renderer;
      this.ids = ids;
      this.idBytes = new RowBytes(ids.schema());
      this.carriedBytes = new RowBytes(ids.carried());
      this.locator = Locator.of(partition, 0);
    }

    @Override
    public byte @Nullable [] next() {
      InternalRow row = rows.next();
      if (row == null) {
        return null;
      }
      ids.requirePresent(row, carried);
      carried = carriedBytes.of(row);
      Hash id = Hash.of(idBytes.of(row));
      Rendered rendered = renderer.render(row);
      Skeleton skeleton =
          rendered instanceof Rendered.Prompt prompt
              ? Skeleton.rendered(id, carried, outline(prompt))
              : Skeleton.failed(id, carried, ((Rendered.Failed) rendered).error());
      locator++;
      return skeleton.encoded();
    }

    private Outline outline(Rendered.Prompt prompt) {
      List<Span> spans = prompt.movable();
      int[] movable = new int[2 * spans.size()];
      for (int i = 0; i < spans.size(); i++) {
        movable[2 * i] = spans.get(i).from();
        movable[2 * i + 1] = spans.get(i).to();
      }
      PrefixPath path = PrefixPath.of(prompt.segments());
      return new Outline(prompt.hash(), locator, 1, false, path, movable, Outline.AS_RENDERED);
    }
  }
}
