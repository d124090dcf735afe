package dev.warmq.client.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * A strict view of a YAML mapping. Call {@link #allow} before any getter, so that a misspelt key is
 * reported as such and not as a missing one. It also refuses a key without a value, which may be a
 * cap that someone forgot to fill in.
 *
 * <pre>{@code
 * Settings job = Settings.read(file).allow("name", "input.path", "input.id", "budget_usd");
 * Path input = job.section("input").get("path").path();
 * Optional<BigDecimal> budget = job.find("budget_usd").map(Setting::decimal);
 * }</pre>
 */
public final class Settings {
  private static final int MAX_REPORTED = 20;
  private static final int MAX_SHOWN_KEY = 32;

  private final Node.Mapping mapping;
  private final Source source;
  private final String path;

  Settings(Node.Mapping mapping, Source source, String path) {
    this.mapping = mapping;
    this.source = source;
    this.path = path;
  }

  public static Settings read(Path file) {
    return parse(TextFile.read(file), Source.of(file));
  }

  /**
   * Reads settings from text.
   *
   * @param name what errors call the text
   * @param folder where its relative paths start
   */
  public static Settings parse(String yaml, String name, Path folder) {
    return parse(TextFile.clean(yaml), new Source(name, folder.toAbsolutePath()));
  }

  private static Settings parse(String yaml, Source source) {
    return new Setting(NodeReader.read(yaml, source), source, "").section();
  }

  /**
   * Refuses all other keys, in one error. A dotted key such as {@code input.id} has its section
   * checked too; what lies under any other key is not looked at.
   */
  public Settings allow(String... keys) {
    Set<String> valid = new LinkedHashSet<>();
    for (String key : keys) {
      for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
        valid.add(pathOf(key.substring(0, dot)));
      }
      valid.add(pathOf(key));
    }
    List<String> problems = new ArrayList<>();
    findUnknown(valid, problems);
    if (!problems.isEmpty()) {
      throw new ConfigException(String.join("\n", problems));
    }
    return this;
  }

  /** The value of a required key. */
  public Setting get(String key) {
    return find(key).orElseThrow(() -> error(key, "is required"));
  }

  public Optional<Setting> find(String key) {
    return Optional.ofNullable(mapping.fields().get(key))
        .filter(node -> !(node instanceof Node.Scalar scalar && scalar.json().isNull()))
        .map(node -> new Setting(node, source, pathOf(key)));
  }

  public boolean has(String key) {
    return find(key).isPresent();
  }

  /** The mapping under a key; an empty one if the key is absent. */
  public Settings section(String key) {
    return find(key)
        .map(Setting::section)
        .orElseGet(
            () -> new Settings(new Node.Mapping(lineOf(key), Map.of()), source, pathOf(key)));
  }

  /** The items under a key; none if the key is absent. */
  public List<Setting> list(String key) {
    return find(key).map(Setting::list).orElse(List.of());
  }

  /** The keys, in the file's order. */
  public List<String> keys() {
    return List.copyOf(mapping.fields().keySet());
  }

  /** A fresh tree, with keys in the file's order and exact numbers. */
  public ObjectNode json() {
    return mapping.json();
  }

  /** Where relative paths start. */
  public Path folder() {
    return source.folder();
  }

  /** An error about a key, set or not. The problem continues a sentence that starts with it. */
  public ConfigException error(String key, String problem) {
    return new ConfigException(source.at(lineOf(key)) + pathOf(key) + " " + problem);
  }

  /** Cuts a key short where a secret may have run into it, as in {@code {api_key:sk-123}}. */
  static String shown(String key) {
    String start = key.split("[:=\\s]", 2)[0];
    String shown = start.length() > MAX_SHOWN_KEY ? start.substring(0, 8) : start;
    return shown.equals(key) ? key : shown + "...";
  }

  private void findUnknown(Set<String> valid, List<String> problems) {
    for (Map.Entry<String, Node> field : mapping.fields().entrySet()) {
      String key = field.getKey();
      String full = pathOf(key);
      if (key.contains(".") || !valid.contains(full)) {
        if (problems.size() < MAX_REPORTED) {
          problems.add(error(shown(key), "is not a known key. " + advice(key, valid)).getMessage());
        }
      } else if (!has(key)) {
        problems.add(error(key, "has no value. Give it one, or delete the key.").getMessage());
      } else if (field.getValue() instanceof Node.Mapping inner
          && valid.stream().anyMatch(other -> other.startsWith(full + "."))) {
        new Settings(inner, source, full).findUnknown(valid, problems);
      }
    }
  }

  private String advice(String key, Collection<String> valid) {
    if (valid.contains(pathOf(key))) {
      return "Write it as nested keys, not with a dot.";
    }
    String typed = shown(key).toLowerCase(Locale.ROOT);
    List<String> siblings = valid.stream().filter(k -> k.equals(pathOf(lastPart(k)))).toList();
    // A key may also be in the wrong section, but a slip within its own is likelier.
    ToIntFunction<String> remoteness =
        other -> distance(typed, lastPart(other)) * (siblings.contains(other) ? 1 : 3);
    return valid.stream()
        .min(Comparator.comparingInt(remoteness))
        .filter(best -> remoteness.applyAsInt(best) <= Math.max(2, typed.length() / 3))
        .map(best -> "Did you mean " + best + "?")
        .orElse(
            "Valid here: " + String.join(", ", siblings.stream().map(Settings::lastPart).toList()));
  }

  /** Edits between two keys, where leaving out whole words counts as two. */
  private static int distance(String typed, String valid) {
    int edits = LevenshteinDistance.getDefaultInstance().apply(typed, valid);
    List<String> typedWords = List.of(typed.split("[-_]"));
    List<String> validWords = List.of(valid.split("_"));
    return validWords.containsAll(typedWords) ? Math.min(edits, 2) : edits;
  }

  private static String lastPart(String key) {
    return key.substring(key.lastIndexOf('.') + 1);
  }

  private int lineOf(String key) {
    return mapping.fields().getOrDefault(key, mapping).line();
  }

  private String pathOf(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }
}
