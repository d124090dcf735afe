package dev.warmq.jobs.render;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.config.ConfigException;
import dev.warmq.client.request.Region;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.job.Order;
import dev.warmq.jobs.job.PromptSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;

/**
 * Retrieved passages: normalized, freed of repeats, cut to the best scores and ordered. Except
 * under {@code retrieved}, every tie is broken by content, so the row's own order never shows.
 */
final class ChunksPart implements Part {
  private static final String TEXT = "text";
  private static final String SCORE = "score";
  private static final byte[] NO_ID = {};

  /** Numbers sort as numbers, and everything else by its text. */
  private record Id(double number, byte[] text) {
    static final Comparator<Id> ORDER =
        comparingDouble(Id::number).thenComparing(Id::text, Arrays::compareUnsigned);
  }

  private record Chunk(int position, Id source, Id id, double score, byte[] sent) {}

  private static final Comparator<Chunk> CANONICAL =
      comparing(Chunk::source, Id.ORDER)
          .thenComparing(Chunk::id, Id.ORDER)
          .thenComparing(Chunk::sent, Arrays::compareUnsigned);

  private final ListColumn chunks;
  private final int top;
  private final boolean needsScores;
  private final Comparator<Chunk> order;
  private final Comparator<Chunk> bestFirst;
  private final Slot text;
  private final BoundTemplate template;
  private final Function<InternalRow, Id> source;
  private final Function<InternalRow, Id> id;
  private final ToDoubleFunction<InternalRow> score;

  private final Segments segments = new Segments(Region.CHUNKS, Role.USER);

  ChunksPart(ListColumn chunks, PromptSpec.Chunks spec) {
    this.chunks = chunks;
    Integer limit = spec.top();
    if (limit != null && spec.order() != Order.RETRIEVED && !isNumber(SCORE)) {
      throw new ConfigException(
          ("prompt.chunks.top needs a numeric field 'score' in column '%s'. Add one, or set "
                  + "order: retrieved to keep the first chunks.")
              .formatted(chunks.name()));
    }
    // A typed column has been checked as a whole, and JSON can only be checked row by row.
    needsScores = chunks.json() != null && spec.order() != Order.RETRIEVED;
    top = limit == null ? Integer.MAX_VALUE : limit;
    order = spec.order() == Order.RETRIEVED ? comparingInt(Chunk::position) : CANONICAL;
    bestFirst = comparingDouble(Chunk::score).reversed().thenComparing(order);
    Slot body = chunks.slot(TEXT, true);
    text = body;
    template =
        new BoundTemplate(
            spec.template(), field -> field.equals(TEXT) ? body : chunks.slot(field, true));
    source = id("source_id");
    id = id("chunk_id");
    score = number(SCORE);
  }

  @Override
  public void add(InternalRow row, List<Segment> to) {
    Map<byte[], Chunk> distinct = new TreeMap<>(Arrays::compare);
    chunks.forEach(
        row,
        chunk -> {
          byte[] body = text.requiredText(chunk);
          if (!Segments.isBlank(body)) {
            Chunk read =
                new Chunk(
                    distinct.size(),
                    source.apply(chunk),
                    id.apply(chunk),
                    score.applyAsDouble(chunk),
                    template.fill(chunk));
            distinct.merge(body, read, this::merge);
          }
        });
    List<Chunk> kept = new ArrayList<>(distinct.values());
    if (kept.size() > top) {
      if (needsScores
          && kept.stream().allMatch(chunk -> chunk.score() == Double.NEGATIVE_INFINITY)) {
        throw new BadRow(
            "Column '%s' has no numeric score, which prompt.chunks.top needs"
                .formatted(chunks.name()));
      }
      kept.sort(bestFirst);
      kept = kept.subList(0, top);
    }
    kept.sort(order);
    kept.forEach(chunk -> segments.add(chunk.sent(), to));
  }

  /** A repeated text keeps its first place and its best score. */
  private Chunk merge(Chunk one, Chunk other) {
    Chunk first = order.compare(one, other) <= 0 ? one : other;
    double best = Math.max(one.score(), other.score());
    return new Chunk(first.position(), first.source(), first.id(), best, first.sent());
  }

  private Function<InternalRow, Id> id(String field) {
    if (chunks.indexOf(field) < 0) {
      return chunk -> new Id(0, NO_ID);
    }
    Slot slot = chunks.slot(field, false);
    ToDoubleFunction<InternalRow> number = number(field);
    return chunk -> {
      byte[] spelled = slot.text(chunk);
      return new Id(number.applyAsDouble(chunk), spelled == null ? NO_ID : spelled);
    };
  }

  /** Reads a field as a number, in which anything else counts as the least. */
  private ToDoubleFunction<InternalRow> number(String field) {
    if (!isNumber(field)) {
      return chunk -> Double.NEGATIVE_INFINITY;
    }
    int at = chunks.indexOf(field);
    Values values =
        new Values(field, chunks.element().fields()[at].dataType(), false, Memo.small());
    return chunk -> {
      JsonNode value = values.json(chunk, at);
      // In JSON, an id such as "10" is text. An infinite double is spelled as text too.
      boolean isText = value.isTextual() && !value.textValue().endsWith("Infinity");
      return isText ? Double.NEGATIVE_INFINITY : value.asDouble(Double.NEGATIVE_INFINITY);
    };
  }

  private boolean isNumber(String field) {
    int at = chunks.indexOf(field);
    if (at < 0) {
      return false;
    }
    DataType type = chunks.element().fields()[at].dataType();
    return type instanceof NumericType || type instanceof NullType || type.equals(JsonValue.TYPE);
  }
}
