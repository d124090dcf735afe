package dev.warmq.jobs.compare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.call.Attempt;
import dev.warmq.client.request.Hash;
import dev.warmq.jobs.compare.Answers.Grade;
import dev.warmq.jobs.job.Input;
import dev.warmq.jobs.output.ResultRow;
import dev.warmq.jobs.output.RowLayout;
import dev.warmq.jobs.render.ColumnJson;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Reduces a result to its {@link Mark}. One thread uses it. */
final class Grader {
  private final RowLayout layout;
  private final Set<String> tasks;
  private final String column;
  private final @Nullable ColumnJson expected;

  /** Throws {@code ConfigException} if the expected answers have a type that JSON lacks. */
  Grader(RowLayout layout, Input input) {
    String expectedColumn = input.expected();
    this.tasks = input.tasks().keySet();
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
    if (expected == null || row.row().request() == null) {
      return Grade.NONE;
    }
    InternalRow carried = layout.decode(row.row().carried());
    JsonNode wanted = expected.of(carried);
    String field = column;
    if (Answers.isKeyedBy(wanted, tasks)) {
      field = carried.getString(layout.keyWidth() - 1);
      wanted = Answers.field(wanted, field);
    }
    if (wanted == null || wanted.isNull()) {
      return Grade.NONE;
    }
    return answer == null ? Grade.WRONG : Answers.grade(answer, wanted, field);
  }
}
