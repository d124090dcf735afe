package dev.warmq.client.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.CacheTerms.Mode;
import dev.warmq.client.provider.Prices;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.provider.Tier;
import dev.warmq.client.provider.Vendor;
import dev.warmq.client.request.Segment;
import java.net.URI;
import java.util.List;
import okhttp3.Headers;

/** What OpenAI's two APIs share. */
abstract class OpenAiDialect extends JsonDialect {
  private final Memo<Boolean> strictSchemas =
      new Memo<>(schema -> SchemaRules.openAi(Json.read(schema.utf8())).isEmpty());

  OpenAiDialect(Provider provider) {
    super(provider);
  }

  /** A JSON pointer to where a body says whether its schema is strict. */
  abstract String strictField();

  @Override
  public final Headers headers(URI endpoint, byte[] body, ApiKey key) {
    return provider.vendor() == Vendor.AZURE
        ? keyHeader("api-key", "", key).build()
        : keyHeader("Authorization", "Bearer ", key).build();
  }

  @Override
  final List<String> unenforceable(JsonNode schema) {
    boolean strict = provider.vendor().isOpenAi() && params.at(strictField()).asBoolean(true);
    return strict ? SchemaRules.openAi(schema) : List.of();
  }

  /** A body with the model, tier and cache options. */
  final ObjectNode start(Call call) {
    ObjectNode body = Json.object().put("model", provider.model());
    if (provider.tier() == Tier.FLEX) {
      body.put("service_tier", "flex");
    }
    if (takesCacheOptions()) {
      body.putObject("prompt_cache_options").put("mode", "explicit");
    }
    if (call.routingKey() != null && provider.cache().routingKeys()) {
      String field = provider.vendor() == Vendor.OPENROUTER ? "session_id" : "prompt_cache_key";
      body.put(field, call.routingKey());
    }
    return body;
  }

  /** A schema outside OpenAI's subset is not called strict, in case OpenAI is behind a gateway. */
  final ObjectNode withSchema(ObjectNode format, Segment schema) {
    return format
        .put("name", SCHEMA_NAME)
        .put("strict", strictSchemas.of(schema))
        .set("schema", Json.leaf(schema));
  }

  /**
   * Left to itself, a model that charges for writes writes every whole prompt and never reads one.
   * Explicit mode stops that, also when caching is off. Older models refuse the option.
   */
  final boolean takesCacheOptions() {
    Prices prices = provider.prices();
    Mode mode = provider.cache().mode();
    if (mode == Mode.NONE) {
      return provider.vendor().isOpenAi() && prices.cacheWrite().compareTo(prices.input()) > 0;
    }
    return mode == Mode.EXPLICIT && provider.vendor() != Vendor.OPENROUTER;
  }

  @Override
  public final boolean writesUnasked() {
    return provider.vendor() == Vendor.OPENROUTER ? super.writesUnasked() : !takesCacheOptions();
  }
}
