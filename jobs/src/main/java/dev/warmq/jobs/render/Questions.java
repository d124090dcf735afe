package dev.warmq.jobs.render;

import dev.warmq.jobs.job.Template;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;

/** Inserts the question of {@code input.tasks} that a row's key column names. */
final class Questions implements Slot {
  private final Map<UTF8String, BoundTemplate> byName = new HashMap<>();
  private final int index;

  Questions(Map<String, Template> tasks, int index, Function<String, Slot> slotOf) {
    Map<String, Slot> slots = new HashMap<>();
    tasks.forEach(
        (name, question) ->
            byName.put(
                UTF8String.fromString(name),
                new BoundTemplate(question, column -> slots.computeIfAbsent(column, slotOf))));
    this.index = index;
  }

  @Override
  public byte[] text(InternalRow row) {
    return Objects.requireNonNull(byName.get(row.getUTF8String(index))).fill(row);
  }

  @Override
  public byte[] requiredText(InternalRow row) {
    return text(row);
  }
}
