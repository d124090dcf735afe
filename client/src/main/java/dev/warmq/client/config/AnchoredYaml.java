package dev.warmq.client.config;

import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.Reader;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.events.NodeEvent;

/**
 * Parsers that report the anchor of every value, scalars too, so that the caller can expand
 * aliases. Jackson's own expansion silently drops an alias that lies within an anchored value.
 */
final class AnchoredYaml extends YAMLFactory {
  private static final long serialVersionUID = 1L;

  AnchoredYaml() {
    enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS);
  }

  @Override
  protected YAMLParser _createParser(Reader text, IOContext context) {
    LoaderOptions limits = new LoaderOptions();
    limits.setCodePointLimit(TextFile.MAX_BYTES);
    return new YAMLParser(context, _parserFeatures, _yamlParserFeatures, limits, null, text) {
      @Override
      public @Nullable String getObjectId() {
        return _lastEvent instanceof NodeEvent node ? node.getAnchor() : null;
      }
    };
  }
}
