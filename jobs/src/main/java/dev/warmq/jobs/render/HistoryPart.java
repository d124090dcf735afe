package dev.warmq.jobs.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.request.Region;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/** Earlier turns of a conversation, one segment each. */
final class HistoryPart implements Part {
  private final ListColumn turns;
  private final Slot role;
  private final Slot content;
  private final Segments user = new Segments(Region.HISTORY, Role.USER);
  private final Segments assistant = new Segments(Region.HISTORY, Role.ASSISTANT);

  HistoryPart(ListColumn turns, boolean normalize) {
    this.turns = turns;
    this.role = turns.slot("role", false);
    this.content = turns.slot("content", normalize);
  }

  @Override
  public void add(InternalRow row, List<Segment> to) {
    turns.forEach(row, turn -> speaker(turn).add(content.requiredText(turn), to));
  }

  private Segments speaker(InternalRow turn) {
    String name = new String(role.requiredText(turn), UTF_8);
    if (name.equalsIgnoreCase("user")) {
      return user;
    } else if (name.equalsIgnoreCase("assistant")) {
      return assistant;
    }
    throw new BadRow("Column '%s' has a role other than user or assistant".formatted(turns.name()));
  }
}
