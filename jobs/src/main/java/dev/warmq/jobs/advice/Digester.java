package dev.warmq.jobs.advice;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.warmq.client.request.Region;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.Order;
import dev.warmq.jobs.job.PromptSpec;
import dev.warmq.jobs.plan.Iterators;
import dev.warmq.jobs.render.BadRow;
import dev.warmq.jobs.render.Rendered;
import dev.warmq.jobs.render.Renderer;
import dev.warmq.jobs.render.Slot;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** The one pass over the input's text, which reduces each row that renders to a {@link Digest}. */
final class Digester {
  private static final Pattern ID_OR_TIME =
      Pattern.compile(
          "(\\d{4}[-/]\\d\\d[-/]\\d\\d|\\d\\d?[./]\\d\\d?[./]\\d{4}|\\d\\d:\\d\\d)[-+:.\\dTZUC ]*"
              + "|\\p{XDigit}{8}(-?\\p{XDigit}{4}){4}\\p{XDigit}{8}");
  private static final int LONGEST_ID_OR_TIME = 40;

  /** A column's first few values show what it holds. */
  private static final int VALUES_TO_RECOGNIZE = 16;

  private static final int RECENT_VALUES = 4096;

  /** Text without a byte from here on has no character that Unicode normalization could touch. */
  private static final int FIRST_COMBINING_BYTE = 0xCC;

  private final List<Column> columns;
  private final @Nullable Renderer lists;
  private final ByteBuffer values;
  private byte[] collapsed = {};

  private Digester(Job job, StructType schema) {
    PromptSpec prompt = job.prompt();
    columns = columns(prompt).stream().map(name -> new Column(job, schema, name)).toList();
    boolean hasLists = Digest.LISTS.stream().anyMatch(list -> !prompt.columns(list).isEmpty());
    lists = hasLists ? Renderer.of(job.withPrompt(withoutSharedChunks(prompt)), schema) : null;
    values = ByteBuffer.allocate(columns.size() * (1 + Digest.SPELLINGS * Digest.PIECE_BYTES));
  }

  /** The columns whose values a prompt inserts, in the order in which it first does. */
  static List<String> columns(PromptSpec prompt) {
    return Stream.of(Region.SYSTEM, Region.CONTEXT, Region.FIELDS, Region.TASK)
        .flatMap(region -> prompt.columns(region).stream())
        .distinct()
        .toList();
  }

  static JavaRDD<byte[]> digest(JavaRDD<InternalRow> rows, Job job, StructType schema) {
    return rows.mapPartitions(
        partition -> {
          Digester digester = new Digester(job, schema);
          return Iterators.generate(() -> digester.next(partition));
        });
  }

  private byte @Nullable [] next(Iterator<InternalRow> rows) {
    byte[] digest = null;
    while (digest == null && rows.hasNext()) {
      digest = digest(rows.next());
    }
    return digest;
  }

  /** Null for a row that is never sent. */
  private byte @Nullable [] digest(InternalRow row) {
    List<Segment> segments = List.of();
    if (lists != null) {
      if (!(lists.render(row) instanceof Rendered.Prompt prompt)) {
        return null;
      }
      segments = prompt.segments();
    }
    values.clear();
    try {
      columns.forEach(column -> values.put(column.encode(row)));
    } catch (BadRow failsAlone) {
      return null;
    }
    ByteBuffer digest =
        ByteBuffer.allocate(
                values.position()
                    + Digest.LISTS.size() * Short.BYTES
                    + segments.size() * Digest.PIECE_BYTES)
            .put(values.flip());
    for (Region list : Digest.LISTS) {
      int lengthAt = digest.position();
      short length = 0;
      digest.putShort(length);
      for (Segment segment : segments) {
        if (segment.region() == list) {
          digest.putLong(segment.digest().low()).putInt(segment.size());
          digest.putShort(lengthAt, ++length);
        }
      }
    }
    return Arrays.copyOf(digest.array(), digest.position());
  }

  /** A shared order is weighed against the canonical one, so that is the one to keep. */
  private static PromptSpec withoutSharedChunks(PromptSpec prompt) {
    PromptSpec.Chunks chunks = prompt.chunks();
    return chunks == null || chunks.order() != Order.SHARED
        ? prompt
        : prompt.withChunks(
            new PromptSpec.Chunks(
                chunks.column(), chunks.top(), Order.CANONICAL, chunks.template()));
  }

  private static long hash(byte[] text, int length) {
    return XXH64.hashUnsafeBytes(text, Platform.BYTE_ARRAY_OFFSET, length, 0);
  }

  private static boolean mayChangeIfNormalized(byte[] text) {
    byte previous = 'x';
    for (byte unit : text) {
      if ((unit & 0xFF) >= FIRST_COMBINING_BYTE
          || unit == '\r'
          || (unit == '\n' && previous != '\n' && isBlank(previous))) {
        return true;
      }
      previous = unit;
    }
    return isBlank(previous);
  }

  private static boolean isBlank(byte unit) {
    return unit == ' ' || (unit >= '\t' && unit <= '\r');
  }

  /** Returns the length of what it leaves in {@link #collapsed}. */
  private int collapse(byte[] text) {
    if (collapsed.length < text.length) {
      collapsed = new byte[text.length];
    }
    int length = 0;
    boolean afterBlank = true;
    for (byte unit : text) {
      boolean blank = isBlank(unit);
      collapsed[length] = blank ? (byte) ' ' : unit;
      length += blank && afterBlank ? 0 : 1;
      afterBlank = blank;
    }
    return length;
  }

  private final class Column {
    private static final byte[] NULL = {0};

    private final Slot stored;
    private final Slot normalized;
    private final boolean required;
    private final byte[][] recent = new byte[RECENT_VALUES][];
    private int seen;

    Column(Job job, StructType schema, String name) {
      stored = Slot.named(job.input(), schema, name, false);
      normalized = Slot.named(job.input(), schema, name, true);
      required =
          Stream.of(Region.SYSTEM, Region.CONTEXT, Region.TASK)
              .anyMatch(region -> job.prompt().columns(region).contains(name));
    }

    byte[] encode(InternalRow row) {
      byte[] text = required ? stored.requiredText(row) : stored.text(row);
      if (text == null) {
        return NULL;
      }
      long hash = hash(text, text.length);
      int slot = Math.floorMod(hash, RECENT_VALUES);
      byte[] known = recent[slot];
      if (known == null || ByteBuffer.wrap(known).getLong(1) != hash) {
        known =
            encode(text, hash, mayChangeIfNormalized(text) ? normalized.requiredText(row) : text);
        recent[slot] = known;
      }
      return known;
    }

    private byte[] encode(byte[] text, long hash, byte[] clean) {
      long cleanHash = clean == text ? hash : hash(clean, clean.length);
      int collapsedLength = collapse(clean);
      long collapsedHash = hash(collapsed, collapsedLength);
      boolean differ = cleanHash != hash || collapsedHash != hash;
      int flags =
          Digest.PRESENT
              | (differ ? Digest.SPELLINGS_DIFFER : 0)
              | (isIdOrTime(text) ? Digest.ID_OR_TIME : 0);
      ByteBuffer value =
          ByteBuffer.allocate(1 + (differ ? Digest.SPELLINGS : 1) * Digest.PIECE_BYTES);
      value.put((byte) flags).putLong(hash).putInt(text.length);
      if (differ) {
        value
            .putLong(cleanHash)
            .putInt(clean.length)
            .putLong(collapsedHash)
            .putInt(collapsedLength);
      }
      return value.array();
    }

    private boolean isIdOrTime(byte[] text) {
      if (seen == VALUES_TO_RECOGNIZE) {
        return false;
      }
      seen++;
      return text.length <= LONGEST_ID_OR_TIME
          && ID_OR_TIME.matcher(new String(text, ISO_8859_1)).matches();
    }
  }
}
