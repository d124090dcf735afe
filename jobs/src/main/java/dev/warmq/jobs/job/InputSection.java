package dev.warmq.jobs.job;

import dev.warmq.client.config.Setting;
import dev.warmq.client.config.Settings;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code input} section of a job file. */
final class InputSection {
  static final List<String> KEYS =
      List.of(
          """
          path format table filter id keep expected tasks allow_empty
          csv.delimiter csv.quote csv.escape csv.encoding"""
              .split("\\s+"));

  private static final int MAX_TASKS = 10_000;

  private InputSection() {}

  static Input parse(Settings section) {
    Input input =
        new Input(
            source(section),
            section.get("id").name(),
            section.list("keep").stream().map(Setting::name).toList(),
            section.find("expected").map(Setting::name).orElse(null),
            section.find("filter").map(Setting::name).orElse(null),
            section.find("tasks").map(InputSection::tasks).orElse(Map.of()),
            section.find("allow_empty").map(Setting::bool).orElse(false));
    if (Stream.of(Stream.of(input.id()), input.keep().stream(), Stream.ofNullable(input.expected()))
        .flatMap(names -> names)
        .anyMatch(input::isTask)) {
      throw section.error(
          "tasks",
          "adds the column 'task' to the results, so id, keep and expected cannot name it");
    }
    return input;
  }

  private static @Nullable Source source(Settings section) {
    if (section.has("table")) {
      for (String key : List.of("path", "format", "csv")) {
        if (section.has(key)) {
          throw section.error(key, "cannot be used together with input.table");
        }
      }
      return new Source.Table(section.get("table").name());
    } else if (!section.has("path")) {
      return null;
    }
    Source.Format format =
        section.find("format").map(name -> name.choice(Source.Format.class)).orElse(null);
    if (section.has("csv") && format != null && format != Source.Format.CSV) {
      throw section.error("csv", "needs input.format to be csv");
    }
    return new Source.Files(
        HadoopPaths.resolve(section.get("path")),
        section.has("csv") ? Source.Format.CSV : format,
        csv(section.section("csv")));
  }

  private static Source.Csv csv(Settings section) {
    Optional<Setting> given = section.find("quote");
    boolean unquoted =
        given.filter(quote -> quote.text().matches("(?i)|none|false|off|no")).isPresent();
    char quote = unquoted ? Source.Csv.NO_QUOTE : given.map(InputSection::character).orElse('"');
    return new Source.Csv(
        section.find("delimiter").map(InputSection::character).orElse(null),
        quote,
        given.isPresent(),
        section.find("escape").map(InputSection::character).orElse(quote),
        section.find("encoding").map(InputSection::encoding).orElse("UTF-8"));
  }

  private static char character(Setting setting) {
    String text = setting.text().equals("\\t") ? "\t" : setting.text();
    if (text.length() != 1) {
      throw setting.error("must be one character in quotes, such as \";\" or \"\\t\"");
    }
    return text.charAt(0);
  }

  private static String encoding(Setting setting) {
    try {
      return Charset.forName(setting.name()).name();
    } catch (IllegalArgumentException e) {
      throw setting.error("must name an encoding, such as UTF-8, UTF-16 or windows-1252");
    }
  }

  /** In a list, a question is its own name. */
  private static Map<String, Template> tasks(Setting setting) {
    Setting given = setting.orFile();
    Map<String, Template> tasks = new LinkedHashMap<>();
    if (given.isSection()) {
      Settings named = given.section();
      named.keys().forEach(name -> tasks.put(name, question(named.get(name))));
    } else {
      for (Setting item : given.list()) {
        if (tasks.put(PromptSection.text(item), question(item)) != null) {
          throw item.error("repeats an earlier question");
        }
      }
    }
    if (tasks.isEmpty() || tasks.size() > MAX_TASKS) {
      throw setting.error("must hold from 1 to %s questions".formatted(MAX_TASKS));
    }
    return Collections.unmodifiableMap(tasks);
  }

  private static Template question(Setting setting) {
    Template question = PromptSection.template(setting, PromptSection.text(setting));
    if (question.columns().stream().anyMatch(Input.TASK::equalsIgnoreCase)) {
      throw setting.error("cannot insert {{task}}, which stands for this very question");
    }
    return question;
  }
}
