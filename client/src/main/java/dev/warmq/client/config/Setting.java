package dev.warmq.client.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One value of a settings file. A getter throws {@link ConfigException} if the value is not of its
 * kind. The message gives the file, line and key, and never the value, which may be a secret.
 */
public final class Setting {
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][-+]?\\d{1,2})?");
  private static final Pattern DURATION = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,6})?) ?(\\w+)");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private final Node node;
  private final Source source;
  private final String key;

  Setting(Node node, Source source, String key) {
    this.node = node;
    this.source = source;
    this.key = key;
  }

  /** The path from the top of the file, such as {@code prompt.context[1]}. */
  public String key() {
    return key;
  }

  public boolean isSection() {
    return node instanceof Node.Mapping;
  }

  public boolean isList() {
    return node instanceof Node.Sequence;
  }

  /** Whether this is {@code {file: PATH}}. */
  public boolean isFile() {
    return node instanceof Node.Mapping mapping && mapping.fields().keySet().equals(Set.of("file"));
  }

  /** The value as it was typed, so {@code no}, {@code 007} and {@code 1.10} stay as they are. */
  public String text() {
    return scalar("text");
  }

  /** Text that is not blank, without the blanks around it. */
  public String name() {
    String name = text().strip();
    if (name.isEmpty()) {
      throw error("must not be blank");
    }
    return name;
  }

  /** The text, or that of the file which {@code {file: PATH}} names. */
  public String textOrFile() {
    return isFile() ? section().get("file").fileText() : scalar("text or {file: PATH}");
  }

  /** The text of the file that this value names, with LF line ends and no byte order mark. */
  public String fileText() {
    Path file = path();
    try {
      return TextFile.read(file);
    } catch (ConfigException e) {
      throw error("names a file that cannot be used: " + e.getMessage());
    }
  }

  /** This value, or the content of the YAML or JSON file which {@code {file: PATH}} names. */
  public Setting orFile() {
    return isFile() ? section().get("file").fileContent() : this;
  }

  /** The content of the YAML or JSON file that this value names. */
  public Setting fileContent() {
    Source file = Source.of(path());
    return new Setting(NodeReader.read(fileText(), file), file, "");
  }

  /** An absolute path. A relative one starts at the folder of the file that names it. */
  public Path path() {
    try {
      return source.folder().resolve(pathText()).normalize();
    } catch (InvalidPathException e) {
      throw error("must be a path: " + e.getReason());
    }
  }

  /** A path or URI as it is typed. Refuses one that counts on a shell. */
  public String pathText() {
    String typed = name();
    if (typed.startsWith("~") || typed.startsWith("$") || typed.contains("${")) {
      throw error("holds ~ or a $variable, which only a shell expands. Write the whole path.");
    }
    return typed;
  }

  public boolean bool() {
    String kind = "true or false";
    return switch (scalar(kind).toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw error("must be " + kind);
    };
  }

  /** An exact number that is not negative. */
  public BigDecimal decimal() {
    String kind = "a number, 0 or more";
    BigDecimal number = number(kind);
    if (number.signum() < 0) {
      throw error("must be " + kind);
    }
    return number;
  }

  public int integer(int least) {
    return (int) whole(least, Integer.MAX_VALUE);
  }

  public long whole(long least, long most) {
    String kind = "a whole number from %d to %d".formatted(least, most);
    BigDecimal number = number(kind);
    if (number.stripTrailingZeros().scale() > 0
        || number.compareTo(BigDecimal.valueOf(least)) < 0
        || number.compareTo(BigDecimal.valueOf(most)) > 0) {
      throw error("must be " + kind);
    }
    return number.longValueExact();
  }

  /** A positive length of time. */
  public Duration duration() {
    String kind = "a positive duration with a unit, such as 30s, 5m or 1h";
    Matcher parts = DURATION.matcher(scalar(kind).strip().toLowerCase(Locale.ROOT));
    Long unit = parts.matches() ? MILLIS.get(parts.group(2)) : null;
    long millis =
        unit == null
            ? 0
            : new BigDecimal(parts.group(1)).multiply(new BigDecimal(unit)).longValue();
    if (millis == 0) {
      throw error("must be " + kind);
    }
    return Duration.ofMillis(millis);
  }

  /** The constant of this name, in any letter case and with '-' or '_' between words. */
  public <E extends Enum<E>> E choice(Class<E> type) {
    Function<String, String> spelling =
        name -> name.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    E[] constants = type.getEnumConstants();
    List<String> names = Arrays.stream(constants).map(Enum::name).map(spelling).toList();
    String kind = "one of " + String.join(", ", names);
    int index = names.indexOf(spelling.apply(scalar(kind)));
    if (index < 0) {
      throw error("must be " + kind);
    }
    return constants[index];
  }

  public Settings section() {
    if (node instanceof Node.Mapping mapping) {
      return new Settings(mapping, source, key);
    }
    throw error("must be a mapping of keys to values");
  }

  /** The items of a list. Any other value is a list of one. */
  public List<Setting> list() {
    if (!(node instanceof Node.Sequence sequence)) {
      return List.of(this);
    }
    List<Setting> items = new ArrayList<>();
    for (Node item : sequence.items()) {
      items.add(new Setting(item, source, key + "[" + items.size() + "]"));
    }
    return items;
  }

  /** A fresh tree, with keys in the file's order and exact numbers. */
  public JsonNode json() {
    return node.json();
  }

  /** An error about this value. The problem continues a sentence that starts with its key. */
  public ConfigException error(String problem) {
    return new ConfigException(
        source.at(node.line()) + (key.isEmpty() ? "the file" : key) + " " + problem);
  }

  private BigDecimal number(String kind) {
    String digits = scalar(kind).strip().replace("_", "");
    if (!DECIMAL.matcher(digits).matches()) {
      throw error("must be " + kind);
    }
    return new BigDecimal(digits);
  }

  private String scalar(String kind) {
    if (node instanceof Node.Scalar scalar && !scalar.json().isNull()) {
      return scalar.text();
    }
    throw error(
        "must be %s, not %s"
            .formatted(kind, isList() ? "a list" : isSection() ? "a mapping" : "null"));
  }
}
