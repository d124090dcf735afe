package dev.warmq.jobs.advice;

import dev.warmq.client.request.Region;
import dev.warmq.jobs.advice.Digest.Spelling;
import dev.warmq.jobs.job.Order;
import dev.warmq.jobs.job.PromptSpec;
import dev.warmq.jobs.job.Template;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A working copy of what an edit can change about a prompt. */
final class Layout {
  static final Template EMPTY = fixed("");

  /** Stands in for a task that an edit has left blank, which no job may have. */
  static final Template BARE_TASK = fixed("Answer the above.");

  final PromptSpec original;
  final List<Template> context;
  final Set<String> collapsed = new HashSet<>();

  /** The regions with {@code order: shared}. */
  final Set<Region> shared = EnumSet.noneOf(Region.class);

  Template system;
  List<String> fields;
  Template task;
  boolean normalize;

  /** Fixed text added at the start. */
  int paddingBytes;

  Layout(PromptSpec prompt, List<Edit> edits) {
    original = prompt;
    system = prompt.templates(Region.SYSTEM).stream().findFirst().orElse(EMPTY);
    context = new ArrayList<>(prompt.context());
    fields = prompt.columns(Region.FIELDS);
    task = prompt.task();
    normalize = prompt.normalize();
    if (prompt.chunks() != null && prompt.chunks().order() == Order.SHARED) {
      shared.add(Region.CHUNKS);
    }
    if (prompt.fields() != null && prompt.fields().order() == Order.SHARED) {
      shared.add(Region.FIELDS);
    }
    edits.forEach(edit -> edit.change().accept(this));
  }

  static Template fixed(String text) {
    return new Template(List.of(text), List.of());
  }

  static boolean isBlank(Template template) {
    return template.columns().isEmpty() && template.fixedText().isBlank();
  }

  Spelling spelling(String column) {
    return collapsed.contains(column)
        ? Spelling.COLLAPSED
        : normalize ? Spelling.NORMALIZED : Spelling.AS_STORED;
  }

  /** Takes a column's first place in the templates out, and returns it with its label. */
  Template take(String column) {
    if (system.columns().contains(column)) {
      Cut cut = Cut.of(system, column);
      system = cut.rest();
      return cut.piece();
    }
    int layer = layerOf(column);
    if (layer < 0) {
      Cut cut = Cut.of(task, column);
      task = isBlank(cut.rest()) ? BARE_TASK : cut.rest();
      return cut.piece();
    }
    Cut cut = Cut.of(context.get(layer), column);
    context.set(layer, cut.rest());
    context.removeIf(Layout::isBlank);
    return cut.piece();
  }

  /** Adds a context layer after the last one that is fixed or has a column that goes first. */
  void addLayer(Template layer, Predicate<String> goesFirst) {
    int at = context.size();
    while (at > 0
        && !context.get(at - 1).columns().isEmpty()
        && context.get(at - 1).columns().stream().noneMatch(goesFirst)) {
      at--;
    }
    context.add(at, layer);
  }

  void endTaskWith(Template piece) {
    List<String> literals = new ArrayList<>(task.literals());
    literals.add(literals.remove(literals.size() - 1) + "\n" + piece.literals().get(0));
    literals.addAll(piece.literals().subList(1, piece.literals().size()));
    task =
        new Template(
            literals, Stream.concat(task.columns().stream(), piece.columns().stream()).toList());
  }

  /** The index of the first context layer with this column, or -1. */
  int layerOf(String column) {
    return context.stream().map(layer -> layer.columns().contains(column)).toList().indexOf(true);
  }

  /** The templates before the task, in the order in which they are sent. */
  List<Template> prefixTemplates() {
    return Stream.concat(Stream.of(system), context.stream()).toList();
  }
}
