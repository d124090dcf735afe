package dev.warmq.jobs.report.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Markup. Only a template, which escapes every text, can make it. */
public final class Html {
  private static final Map<String, Template> TEMPLATES = new ConcurrentHashMap<>();

  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  static Html render(String template, Object model) {
    return new Html(TEMPLATES.computeIfAbsent(template, Html::compile).execute(model));
  }

  /** With LF line ends, as a browser sees it when it checks a hash. */
  static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Html.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).lines().collect(Collectors.joining("\n"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String markup() {
    return markup;
  }

  private static Template compile(String name) {
    return Mustache.compiler().emptyStringIsFalse(true).compile(resource(name + ".mustache"));
  }
}
