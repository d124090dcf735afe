package dev.warmq.jobs.advice;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.request.Region;
import dev.warmq.jobs.advice.Finding.Kind;
import dev.warmq.jobs.job.Job;
import dev.warmq.jobs.job.PromptSpec;
import dev.warmq.jobs.job.Template;
import dev.warmq.jobs.report.Figures;
import dev.warmq.jobs.report.Summaries;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Proposes to move columns and fixed text within a prompt. Whether one pays is for the pricer. */
final class Moves {
  private static final Pattern ID_OR_TIME_NAME =
      Pattern.compile("(?i)(.*[_ .])?(id|uuid|date|time|timestamp|ts|at)");

  /** A value under this length is a label, not content. */
  private static final int SHORT_BYTES = 100;

  /** Fixed text from this length on is an instruction, not the wording around a value. */
  private static final int LONG_TEXT_BYTES = 400;

  /** A column with more values than this, for each request, hardly repeats. */
  private static final double UNIQUE = 0.9;

  private static final int QUOTED_CHARACTERS = 30;

  private final Job job;
  private final PromptSpec prompt;
  private final Layout given;
  private final Facts facts;
  private final List<String> ranking;
  private final long requests;
  private final double bytesPerToken;

  Moves(Job job, Facts facts, long requests, double bytesPerToken) {
    this.job = job;
    this.prompt = job.prompt();
    this.given = new Layout(prompt, List.of());
    this.facts = facts;
    this.ranking = facts.ranking();
    this.requests = requests;
    this.bytesPerToken = bytesPerToken;
  }

  /** In the order in which they apply. */
  List<Edit> propose() {
    List<Edit> edits = new ArrayList<>();
    // The last to belong moves first, so that those before it find their place in front of it.
    for (int rank = ranking.size() - 1; rank >= 0; rank--) {
      String column = ranking.get(rank);
      if (prompt.columns(Region.SYSTEM).contains(column) || given.layerOf(column) >= 0) {
        outOfTheWay(column).ifPresent(edits::add);
      } else if (!given.fields.contains(column)) {
        outOfTheTask(column).ifPresent(edits::add);
      }
    }
    instructionsOutOfTheTask().ifPresent(edits::add);
    fieldOrder().ifPresent(edits::add);
    return edits;
  }

  private Optional<Edit> outOfTheWay(String column) {
    if (facts.distinct(column) < 2) {
      return Optional.empty();
    }
    String key = given.system.columns().contains(column) ? "prompt.system" : "prompt.context";
    if (isIdOrTime(column)) {
      String problem =
          "%s in %s is an id, date or time, with %s. Only calls with the same value can share what follows it."
              .formatted(placeholder(column), key, values(column));
      return Optional.of(toTask(Kind.ID_OR_TIME_IN_PREFIX, problem, column, key));
    }
    List<Template> templates =
        given.prefixTemplates().stream().dropWhile(it -> !it.columns().contains(column)).toList();
    Optional<String> field = blocked(column, given.fields.stream());
    Optional<String> layer =
        blocked(column, templates.stream().flatMap(template -> template.columns().stream()));
    Optional<String> list =
        Stream.of(Region.HISTORY, Region.CHUNKS)
            .filter(region -> !prompt.columns(region).isEmpty())
            .filter(region -> !repeats(column) || facts.meanBytes(column) < SHORT_BYTES)
            .map(region -> "prompt." + region.key())
            .findFirst();
    int fixedBytes =
        templates.stream().mapToInt(template -> Paths.bytes(template.fixedText())).sum()
            + (templates.get(0).equals(given.system)
                ? Paths.bytes(String.join("", prompt.fixedTexts(Region.EXAMPLES)))
                : 0);
    boolean mustFollowContext = field.isPresent() || list.isPresent();
    return field
        .or(() -> layer)
        .map(this::described)
        .or(() -> list)
        .or(() -> Optional.of(fixedText(fixedBytes)).filter(it -> fixedBytes >= LONG_TEXT_BYTES))
        .map(
            blocked ->
                "%s in %s varies, with %s, and keeps %s out of the shared prefix."
                    .formatted(placeholder(column), key, values(column), blocked))
        .map(
            problem ->
                mustFollowContext || isLast(column)
                    ? toTask(Kind.VARIES_BEFORE_REPEATS, problem, column, key)
                    : toLayer(Kind.VARIES_BEFORE_REPEATS, problem, column, key));
  }

  private Optional<Edit> outOfTheTask(String column) {
    if (!repeats(column) || facts.meanBytes(column) < SHORT_BYTES || isLast(column)) {
      return Optional.empty();
    }
    List<String> inTask = prompt.task().columns();
    Optional<String> before =
        inTask.subList(0, inTask.indexOf(column)).stream()
            .filter(other -> goesFirst(column, other))
            .findFirst();
    String why =
        before.isPresent()
            ? ", behind %s, which varies.".formatted(placeholder(before.get()))
            : job.provider().cache().mode() == CacheTerms.Mode.AUTOMATIC
                ? ", so its calls are not sent together. Any hits by chance lower the saving."
                : ", where no cached prefix can end.";
    String problem = "%s repeats, but is left in prompt.task%s".formatted(described(column), why);
    return Optional.of(toLayer(Kind.REPEATED_IN_TASK, problem, column, "prompt.task"));
  }

  private Optional<Edit> instructionsOutOfTheTask() {
    List<String> instructions = instructions(prompt.task());
    if (instructions.isEmpty()) {
      return Optional.empty();
    }
    String text = String.join("", instructions);
    return Optional.of(
        new Edit(
            Kind.REPEATED_IN_TASK,
            "prompt.task holds %s, which every call pays for in full."
                .formatted(fixedText(Paths.bytes(text))),
            layout -> {
              List<String> literals =
                  layout.task.literals().stream()
                      .map(literal -> without(literal, instructions))
                      .toList();
              Template rest = new Template(literals, layout.task.columns());
              layout.task = Layout.isBlank(rest) ? Layout.BARE_TASK : rest;
              layout.context.add(0, Layout.fixed(text));
            },
            layout ->
                "Move the text %s from prompt.task to a first layer of prompt.context.%s"
                    .formatted(opening(text), bareTask(layout))));
  }

  private Optional<Edit> fieldOrder() {
    List<String> ranked = ranking.stream().filter(given.fields::contains).toList();
    if (ranked.equals(given.fields) || given.shared.contains(Region.FIELDS)) {
      return Optional.empty();
    }
    String longest =
        ranked.stream()
            .filter(field -> overtaken(field).findAny().isPresent())
            .max(Comparator.comparingDouble(facts::meanBytes))
            .orElseThrow();
    String blocker =
        overtaken(longest).max(Comparator.comparingDouble(facts::distinct)).orElseThrow();
    return Optional.of(
        new Edit(
            Kind.VARIES_BEFORE_REPEATS,
            "%s in prompt.fields varies, with %s, and comes before %s, which repeats."
                .formatted(placeholder(blocker), values(blocker), described(longest)),
            layout -> layout.fields = ranked,
            layout -> "Set prompt.fields.columns to " + ranked + "."));
  }

  /** The fields that come before this one, but should follow it. */
  private Stream<String> overtaken(String field) {
    return given.fields.stream()
        .limit(given.fields.indexOf(field))
        .filter(other -> goesFirst(field, other));
  }

  private Edit toTask(Kind kind, String problem, String column, String from) {
    return new Edit(
        kind,
        problem,
        layout -> layout.endTaskWith(layout.take(column)),
        layout ->
            "Move %s from %s to the end of prompt.task%s."
                .formatted(
                    piece(column),
                    from,
                    kind == Kind.ID_OR_TIME_IN_PREFIX
                        ? ", or delete it if no answer depends on it"
                        : ""));
  }

  private Edit toLayer(Kind kind, String problem, String column, String from) {
    return new Edit(
        kind,
        problem,
        layout -> layout.addLayer(layout.take(column), other -> goesFirst(other, column)),
        layout ->
            "Move %s %s %s.%s"
                .formatted(
                    piece(column),
                    isOwnLayer(column)
                        ? "to another place"
                        : "from " + from + " to a layer of its own",
                    place(layout, layout.layerOf(column)),
                    from.equals("prompt.task") ? bareTask(layout) : ""));
  }

  private static String place(Layout layout, int layer) {
    if (layout.context.size() == 1) {
      return "in prompt.context";
    }
    if (layer == 0) {
      return "at the start of prompt.context";
    }
    Template before = layout.context.get(layer - 1);
    return "in prompt.context, after the one "
        + (before.columns().isEmpty()
            ? opening(before.fixedText())
            : "with " + placeholder(before.columns().get(0)));
  }

  private static String bareTask(Layout layout) {
    return layout.task.fixedText().startsWith(Layout.BARE_TASK.fixedText())
        ? " Leave a short task, such as %s.".formatted(quoted(Layout.BARE_TASK.fixedText()))
        : "";
  }

  /** The long literals of a template, without the labels of the placeholders after them. */
  private static List<String> instructions(Template template) {
    List<String> found = new ArrayList<>();
    for (int i = 0; i < template.literals().size(); i++) {
      String literal = template.literals().get(i);
      int end = i < template.columns().size() ? Cut.labelStart(literal) : literal.length();
      found.add(literal.substring(0, end).strip());
    }
    found.removeIf(text -> Paths.bytes(text) < LONG_TEXT_BYTES);
    return found;
  }

  private static String without(String text, List<String> parts) {
    return parts.stream().reduce(text, (rest, part) -> rest.replace(part, ""));
  }

  /** The longest of these columns that should go before the given one. */
  private Optional<String> blocked(String column, Stream<String> others) {
    return others
        .filter(other -> goesFirst(other, column))
        .max(Comparator.comparingDouble(facts::meanBytes));
  }

  private boolean goesFirst(String column, String other) {
    return ranking.indexOf(column) < ranking.indexOf(other);
  }

  /** Whether nothing that varies would be left to follow it, so that it can end no prefix. */
  private boolean isLast(String column) {
    Predicate<String> follows = other -> goesFirst(column, other) && !isIdOrTime(other);
    return ranking.stream().noneMatch(follows)
        && prompt.chunks() == null
        && prompt.historyColumn() == null;
  }

  private boolean isOwnLayer(String column) {
    return prompt.context().contains(new Layout(prompt, List.of()).take(column));
  }

  private boolean repeats(String column) {
    return facts.distinct(column) < UNIQUE * requests;
  }

  private boolean isIdOrTime(String column) {
    return facts.meanBytes(column) < SHORT_BYTES
        && (column.equalsIgnoreCase(job.input().id())
            || ID_OR_TIME_NAME.matcher(column).matches()
            || facts.holdsIdsOrTimes(column));
  }

  private String piece(String column) {
    return quoted(new Layout(prompt, List.of()).take(column).toString().strip());
  }

  private String described(String column) {
    return "%s (about %s, %s)"
        .formatted(placeholder(column), tokens(facts.meanBytes(column)), values(column));
  }

  private String values(String column) {
    double count = Math.min(facts.rows(), facts.distinct(column));
    return facts.isCountedExactly(column)
        ? Figures.count(Math.round(count), "value")
        : "some " + Figures.count(new BigDecimal(count, new MathContext(2)).longValue(), "value");
  }

  private String fixedText(int bytes) {
    return "about %s of fixed text".formatted(tokens(bytes));
  }

  private String tokens(double bytes) {
    return Figures.count(Math.round(bytes / bytesPerToken), "token");
  }

  static String placeholder(String column) {
    return "{{" + column + "}}";
  }

  private static String opening(String text) {
    return "that starts " + quoted(Summaries.shortened(text.strip(), QUOTED_CHARACTERS));
  }

  /** As YAML takes it. */
  private static String quoted(String text) {
    return TextNode.valueOf(text).toString();
  }
}
