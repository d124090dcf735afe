package dev.warmq.jobs.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.request.Region;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code prompt} section of a job, with its files read and its JSON in canonical form.
 *
 * @param tools the static tools, by name
 * @param budgets the most tokens that a region may take
 */
public record PromptSpec(
    int version,
    List<Tool> tools,
    @Nullable String toolsColumn,
    @Nullable String schemaJson,
    @Nullable Template system,
    List<Example> examples,
    List<Template> context,
    @Nullable String historyColumn,
    @Nullable Chunks chunks,
    @Nullable Fields fields,
    Template task,
    int maxOutputTokens,
    boolean normalize,
    Map<Region, Integer> budgets)
    implements Serializable {

  public record Example(String input, String output) implements Serializable {}

  /**
   * Retrieved passages.
   *
   * @param top how many to keep; null for all
   * @param template its placeholders name the fields of a chunk
   */
  public record Chunks(String column, @Nullable Integer top, Order order, Template template)
      implements Serializable {}

  public record Fields(List<String> columns, Order order) implements Serializable {}

  public PromptSpec withChunks(Chunks other) {
    return new PromptSpec(
        version,
        tools,
        toolsColumn,
        schemaJson,
        system,
        examples,
        context,
        historyColumn,
        other,
        fields,
        task,
        maxOutputTokens,
        normalize,
        budgets);
  }

  /** A region's templates in the order in which they are sent; each makes one segment. */
  public List<Template> templates(Region region) {
    return switch (region) {
      case SYSTEM -> Stream.ofNullable(system).toList();
      case CONTEXT -> context;
      case TASK -> List.of(task);
      case TOOLS, SCHEMA, EXAMPLES, HISTORY, CHUNKS, FIELDS -> List.of();
    };
  }

  /** The columns that a region reads, in order. */
  public List<String> columns(Region region) {
    return switch (region) {
      case TOOLS -> Stream.ofNullable(toolsColumn).toList();
      case HISTORY -> Stream.ofNullable(historyColumn).toList();
      case CHUNKS -> chunks == null ? List.of() : List.of(chunks.column());
      case FIELDS -> fields == null ? List.of() : fields.columns();
      case SCHEMA, SYSTEM, EXAMPLES, CONTEXT, TASK ->
          templates(region).stream().flatMap(template -> template.columns().stream()).toList();
    };
  }

  /** The length of the text with which every prompt starts, up to the first value from a row. */
  public long openingBytes() {
    long bytes = 0;
    for (Region region : Region.values()) {
      if (templates(region).isEmpty()) {
        bytes += fixedTexts(region).stream().mapToLong(text -> text.getBytes(UTF_8).length).sum();
      }
      for (Template template : templates(region)) {
        bytes += template.literals().get(0).getBytes(UTF_8).length;
        if (!template.columns().isEmpty()) {
          return bytes;
        }
      }
      if (!columns(region).isEmpty()) {
        break;
      }
    }
    return bytes;
  }

  /** The texts of a region that no row changes, in order. */
  public List<String> fixedTexts(Region region) {
    return switch (region) {
      case TOOLS -> tools.stream().map(Tool::json).toList();
      case SCHEMA -> Stream.ofNullable(schemaJson).toList();
      case EXAMPLES ->
          examples.stream().flatMap(pair -> Stream.of(pair.input(), pair.output())).toList();
      case SYSTEM, CONTEXT, HISTORY, CHUNKS, FIELDS, TASK ->
          templates(region).stream().map(Template::fixedText).toList();
    };
  }
}
