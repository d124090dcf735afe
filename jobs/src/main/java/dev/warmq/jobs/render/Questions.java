package dev.warmq.jobs.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** Inserts the question of {@code input.tasks} that a row's key column names. */
final class Questions implements Slot {
  private final Map<UTF8String, byte[]> byName = new HashMap<>();
  private final int index;

  Questions(Map<String, String> tasks, int index) {
    tasks.forEach((name, text) -> byName.put(UTF8String.fromString(name), text.getBytes(UTF_8)));
    this.index = index;
  }

  @Override
  public byte[] text(InternalRow row) {
    return Objects.requireNonNull(byName.get(row.getUTF8String(index)));
  }

  @Override
  public byte[] requiredText(InternalRow row) {
    return text(row);
  }
}
