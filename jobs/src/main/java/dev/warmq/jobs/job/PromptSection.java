package dev.warmq.jobs.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.config.CanonicalJson;
import dev.warmq.client.config.Setting;
import dev.warmq.client.config.Settings;
import dev.warmq.client.dialect.AnswerSchema;
import dev.warmq.client.request.Region;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads the {@code prompt} section of a job file. */
final class PromptSection {
  static final List<String> KEYS =
      Stream.concat(
              Stream.of(
                  """
                  version tools schema system examples context task max_output_tokens normalize
                  history.column chunks.column chunks.top chunks.order chunks.template
                  fields.columns fields.order"""
                      .split("\\s+")),
              Arrays.stream(Region.values()).map(region -> "budgets." + region.key()))
          .toList();

  private static final int MAX_OUTPUT_TOKENS = 4096;

  private PromptSection() {}

  static PromptSpec parse(Settings section) {
    Optional<JsonNode> schema =
        section
            .find("schema")
            .map(given -> AnswerSchema.ofAnswer(given.orFile().section().json(), given::error));
    Optional<Settings> split =
        section
            .find("tools")
            .filter(tools -> tools.isSection() && !tools.isFile())
            .map(tools -> tools.section().allow("static", "column"));
    Optional<Setting> tools =
        split.isPresent() ? split.get().find("static") : section.find("tools");
    return new PromptSpec(
        section.find("version").map(version -> version.integer(0)).orElse(1),
        tools.map(PromptSection::tools).orElse(List.of()),
        split.flatMap(both -> both.find("column")).map(Setting::name).orElse(null),
        schema.map(CanonicalJson::ofSchema).orElse(null),
        section.find("system").map(system -> template(system, system.textOrFile())).orElse(null),
        items(section.find("examples"))
            .map(example -> example(example, schema.orElse(MissingNode.getInstance())))
            .toList(),
        section.list("context").stream().map(layer -> template(layer, layer.textOrFile())).toList(),
        section.find("history").map(history -> history.section().get("column").name()).orElse(null),
        section.find("chunks").map(chunks -> chunks(chunks.section())).orElse(null),
        section.find("fields").map(fields -> fields(fields.section())).orElse(null),
        template(section.get("task"), text(section.get("task"))),
        section.find("max_output_tokens").map(cap -> cap.integer(1)).orElse(MAX_OUTPUT_TOKENS),
        section.find("normalize").map(Setting::bool).orElse(false),
        budgets(section.section("budgets")));
  }

  /** Text, inline or from a file, that is not blank. */
  static String text(Setting setting) {
    String text = setting.textOrFile();
    if (text.isBlank()) {
      throw setting.error("must not be blank");
    }
    return text;
  }

  static Template template(Setting setting, String text) {
    try {
      return Template.parse(text);
    } catch (IllegalArgumentException e) {
      throw setting.error("is not a valid template: " + e.getMessage());
    }
  }

  /** The items of a list, where the list or any item may be in a file. */
  private static Stream<Setting> items(Optional<Setting> list) {
    return list.stream().flatMap(all -> all.orFile().list().stream()).map(Setting::orFile);
  }

  private static List<Tool> tools(Setting list) {
    Map<String, Tool> byName = new TreeMap<>();
    for (Setting item : items(Optional.of(list)).toList()) {
      Tool tool = tool(item);
      if (byName.put(tool.name(), tool) != null) {
        throw item.error("repeats the tool name " + tool.name());
      }
    }
    return List.copyOf(byName.values());
  }

  private static Tool tool(Setting item) {
    Settings given = item.section();
    ObjectNode json = given.json();
    given.find("description").ifPresent(text -> json.put("description", text.textOrFile()));
    for (String key : Tool.SCHEMA_KEYS) {
      given.find(key).ifPresent(schema -> json.set(key, AnswerSchema.read(schema)));
    }
    try {
      return Tool.of(json);
    } catch (IllegalArgumentException e) {
      throw item.error(String.valueOf(e.getMessage()));
    }
  }

  private static PromptSpec.Example example(Setting setting, JsonNode schema) {
    Settings pair = setting.section().allow("input", "output");
    Setting output = pair.get("output");
    // The answer itself may have a single property that is called "file".
    boolean isFile = output.isFile() && !schema.path("properties").has("file");
    boolean isJson = !isFile && (output.isSection() || output.isList());
    return new PromptSpec.Example(
        text(pair.get("input")), isJson ? AnswerSchema.spell(output.json(), schema) : text(output));
  }

  private static PromptSpec.Chunks chunks(Settings section) {
    Template template =
        section
            .find("template")
            .map(setting -> template(setting, text(setting)))
            .orElse(Template.parse("{{text}}"));
    if (!template.columns().contains("text")) {
      throw section.error("template", "must insert {{text}}");
    }
    return new PromptSpec.Chunks(
        section.get("column").name(),
        section.find("top").map(top -> top.integer(1)).orElse(null),
        order(section, Order.CANONICAL, Order.RETRIEVED, Order.SHARED),
        template);
  }

  private static PromptSpec.Fields fields(Settings section) {
    List<String> columns = section.get("columns").list().stream().map(Setting::name).toList();
    if (columns.isEmpty() || Set.copyOf(columns).size() < columns.size()) {
      throw section.error("columns", "must name at least one column, and each only once");
    }
    return new PromptSpec.Fields(columns, order(section, Order.GIVEN, Order.SHARED));
  }

  /** The first choice is the default. */
  private static Order order(Settings section, Order... choices) {
    String typed = section.find("order").map(Setting::name).orElse(choices[0].key());
    List<String> names = Arrays.stream(choices).map(Order::key).toList();
    return Arrays.stream(choices)
        .filter(choice -> choice.key().equalsIgnoreCase(typed))
        .findFirst()
        .orElseThrow(() -> section.error("order", "must be one of " + String.join(", ", names)));
  }

  private static Map<Region, Integer> budgets(Settings section) {
    Map<Region, Integer> budgets = new EnumMap<>(Region.class);
    for (Region region : Region.values()) {
      section.find(region.key()).ifPresent(tokens -> budgets.put(region, tokens.integer(1)));
    }
    return Map.copyOf(budgets);
  }
}
