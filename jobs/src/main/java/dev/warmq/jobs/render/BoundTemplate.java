package dev.warmq.jobs.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.jobs.job.Template;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;

/** A template bound to a schema. It joins bytes, so a document is never decoded to be inserted. */
final class BoundTemplate {
  private final List<byte[]> literals;
  private final List<Slot> slots;

  BoundTemplate(Template template, Function<String, Slot> slotOf) {
    literals = template.literals().stream().map(text -> text.getBytes(UTF_8)).toList();
    slots = template.columns().stream().map(slotOf).toList();
  }

  byte[] fill(InternalRow row) {
    byte[][] parts = new byte[2 * slots.size() + 1][];
    parts[0] = literals.get(0);
    for (int i = 0; i < slots.size(); i++) {
      parts[2 * i + 1] = slots.get(i).requiredText(row);
      parts[2 * i + 2] = literals.get(i + 1);
    }
    return join(parts);
  }

  static byte[] join(byte[]... parts) {
    long length = 0;
    for (byte[] part : parts) {
      length += part.length;
    }
    PromptLimits.checkSize(length);
    for (byte[] part : parts) {
      if (part.length == length) {
        return part;
      }
    }
    ByteBuffer joined = ByteBuffer.allocate((int) length);
    for (byte[] part : parts) {
      joined.put(part);
    }
    return joined.array();
  }
}
