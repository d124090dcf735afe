package dev.warmq.jobs.lock;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.warmq.client.request.Region;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The first difference in one region. The excerpts are quoted as in JSON, so blanks show.
 *
 * @param part counted from 1, as is the line
 */
public record Change(Region region, int part, int line, String locked, String now) {
  private static final int BEFORE = 30;
  private static final int AFTER = 50;

  static List<Change> between(Lock locked, Lock now) {
    List<Change> changes = new ArrayList<>();
    for (Region region : Region.values()) {
      first(region, locked.parts(region), now.parts(region)).ifPresent(changes::add);
    }
    return changes;
  }

  @Override
  public String toString() {
    return "prompt.%s differs in part %s, line %s:\n  locked: %s\n  now:    %s"
        .formatted(region.key(), part, line, locked, now);
  }

  private static Optional<Change> first(
      Region region, List<List<String>> locked, List<List<String>> now) {
    int part = Arrays.mismatch(locked.toArray(), now.toArray());
    if (part < 0) {
      return Optional.empty();
    }
    List<String> oldLines = part < locked.size() ? locked.get(part) : List.of();
    List<String> newLines = part < now.size() ? now.get(part) : List.of();
    int line = Math.max(0, Arrays.mismatch(oldLines.toArray(), newLines.toArray()));
    int[] oldText = line < oldLines.size() ? oldLines.get(line).codePoints().toArray() : null;
    int[] newText = line < newLines.size() ? newLines.get(line).codePoints().toArray() : null;
    int at = oldText == null || newText == null ? 0 : Arrays.mismatch(oldText, newText);
    return Optional.of(
        new Change(region, part + 1, line + 1, excerpt(oldText, at), excerpt(newText, at)));
  }

  private static String excerpt(int @Nullable [] text, int at) {
    if (text == null) {
      return "(nothing)";
    }
    int from = Math.max(0, at - BEFORE);
    int to = Math.min(text.length, at + AFTER);
    return (from > 0 ? "..." : "")
        + TextNode.valueOf(new String(text, from, to - from))
        + (to < text.length ? "..." : "");
  }
}
