package dev.warmq.jobs.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.request.Region;
import dev.warmq.client.request.Role;
import dev.warmq.client.request.Segment;
import dev.warmq.jobs.job.Input;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.Order;
import dev.warmq.jobs.job.PromptSpec;
import dev.warmq.jobs.job.Template;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** A job's prompt bound to a schema: its parts, in the order in which they are sent. */
final class Parts {
  private static final byte[] LINE_END = {'\n'};
  private static final Comparator<Segment> BY_DIGEST = Comparator.comparing(Segment::digest);

  private record Step(Part part, boolean movable) {}

  private final Input input;
  private final PromptSpec prompt;
  private final StructType schema;
  private final RequestHasher hasher;
  private final Map<String, Slot> slots = new HashMap<>();
  private final List<Step> steps = new ArrayList<>();

  Parts(Job job, StructType schema) {
    this.input = job.input();
    this.prompt = job.prompt();
    this.schema = schema;
    this.hasher = new RequestHasher(job);
    prompt.tools().forEach(tool -> fixed(Region.TOOLS, Role.TOOL, tool.json()));
    rowTools();
    prompt.fixedTexts(Region.SCHEMA).forEach(json -> fixed(Region.SCHEMA, Role.SCHEMA, json));
    templates(Region.SYSTEM, Role.SYSTEM);
    for (PromptSpec.Example example : prompt.examples()) {
      fixed(Region.EXAMPLES, Role.USER, example.input());
      fixed(Region.EXAMPLES, Role.ASSISTANT, example.output());
    }
    templates(Region.CONTEXT, Role.USER);
    history();
    chunks();
    fields();
    templates(Region.TASK, Role.USER);
  }

  Rendered.Prompt render(InternalRow row) {
    List<Segment> segments = new ArrayList<>();
    List<Span> movable = new ArrayList<>(0);
    for (Step step : steps) {
      int from = segments.size();
      step.part().add(row, segments);
      if (step.movable() && segments.size() - from > 1) {
        segments.subList(from, segments.size()).sort(BY_DIGEST);
        movable.add(new Span(from, segments.size()));
      }
    }
    if (segments.isEmpty() || segments.get(segments.size() - 1).region() != Region.TASK) {
      throw new BadRow(
          "The task is blank (column '%s')"
              .formatted(String.join("', '", prompt.task().columns())));
    }
    PromptLimits.check(segments, prompt.budgets());
    return new Rendered.Prompt(hasher.hash(segments, movable), segments, movable);
  }

  private void fixed(Region region, Role role, String text) {
    if (!text.isBlank()) {
      Segment segment = Segment.of(region, role, text);
      steps.add(new Step((row, to) -> to.add(segment), false));
    }
  }

  private void templates(Region region, Role role) {
    for (Template template : prompt.templates(region)) {
      if (template.columns().isEmpty()) {
        fixed(region, role, template.fixedText());
      } else {
        BoundTemplate bound = new BoundTemplate(template, this::slot);
        Segments segments = new Segments(region, role);
        steps.add(new Step((row, to) -> segments.add(bound.fill(row), to), false));
      }
    }
  }

  private void rowTools() {
    String column = prompt.toolsColumn();
    if (column != null) {
      steps.add(new Step(new ToolsPart(schema, column, prompt.tools()), false));
    }
  }

  private void history() {
    String column = prompt.historyColumn();
    ListColumn turns =
        column == null
            ? null
            : ListColumn.find(schema, "prompt.history", column, List.of("role", "content"));
    if (turns != null) {
      steps.add(new Step(new HistoryPart(turns, prompt.normalize()), false));
    }
  }

  private void chunks() {
    PromptSpec.Chunks spec = prompt.chunks();
    if (spec == null) {
      return;
    }
    List<String> fields =
        Stream.concat(
                Stream.of("source_id", "chunk_id", "score", "text"),
                spec.template().columns().stream())
            .distinct()
            .toList();
    ListColumn chunks = ListColumn.find(schema, "prompt.chunks", spec.column(), fields);
    if (chunks != null) {
      steps.add(new Step(new ChunksPart(chunks, spec), spec.order() == Order.SHARED));
    }
  }

  private void fields() {
    PromptSpec.Fields spec = prompt.fields();
    if (spec == null) {
      return;
    }
    List<Slot> values = spec.columns().stream().map(this::slot).toList();
    List<byte[]> labels =
        spec.columns().stream().map(name -> (name + ": ").getBytes(UTF_8)).toList();
    Segments segments = new Segments(Region.FIELDS, Role.USER);
    Part lines =
        (row, to) -> {
          for (int i = 0; i < values.size(); i++) {
            byte[] value = values.get(i).text(row);
            if (value != null) {
              segments.add(BoundTemplate.join(labels.get(i), value, LINE_END), to);
            }
          }
        };
    steps.add(new Step(lines, spec.order() == Order.SHARED));
  }

  private Slot slot(String column) {
    return slots.computeIfAbsent(
        column, name -> Slot.named(input, schema, name, prompt.normalize()));
  }
}
