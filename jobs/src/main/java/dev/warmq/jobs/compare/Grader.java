package dev.warmq.jobs.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.compare.Answers.Grade;
import dev.warmq.jobs.output.ResultRow;
import dev.warmq.jobs.output.RowLayout;
import dev.warmq.jobs.render.ColumnJson;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reduces a result to its {@link Mark}. One thread uses it. */
final class Grader {
  private final RowLayout layout;
  private final String column;
  private final @Nullable ColumnJson expected;

  /** Throws {@code ConfigException} if the expected answers have a type that JSON lacks. */
  Grader(RowLayout layout, @Nullable String expectedColumn) {
    List<String> names = List.of(layout.carried().fieldNames());
    this.layout = layout;
    this.column = expectedColumn == null ? "" : expectedColumn.strip();
    this.expected =
        expectedColumn == null
            ? null
            : new ColumnJson(
                layout.carried(),
                IntStream.range(0, names.size())
                    .filter(i -> names.get(i).strip().equalsIgnoreCase(expectedColumn.strip()))
                    .findFirst()
                    .orElseThrow());
  }

  Mark mark(int provider, String runId, ResultRow row) {
    Attempt attempt = row.attempt();
    String text = row.status() == ResultRow.Status.OK ? row.text() : null;
    JsonNode answer = text == null ? null : Answers.parse(text);
    boolean finished = row.status() != ResultRow.Status.PENDING;
    return new Mark(
        provider,
        row.status(),
        answer == null ? Hash.ROOT : Answers.digest(answer),
        finished ? grade(answer, row) : Grade.NONE,
        answer != null && attempt != null && !attempt.origin().runId().equals(runId),
        finished && attempt != null && !row.repeat() ? attempt.promptBytes() : -1,
        row.status() == ResultRow.Status.FAILED ? row.cause() : "");
  }

  private Grade grade(@Nullable JsonNode answer, ResultRow row) {
    JsonNode wanted =
        expected == null || row.row().request() == null
            ? NullNode.getInstance()
            : expected.of(layout.decode(row.row().carried()));
    if (wanted.isNull()) {
      return Grade.NONE;
    }
    return answer == null ? Grade.WRONG : Answers.grade(answer, wanted, column);
  }
}
