package dev.warmq.client.provider;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Checks the {@code params} that a provider file passes into each request body. */
final class Params {
  /** Advice by JSON pointer, for every API at once: no name here is harmless in another. */
  private static final Map<String, String> RESERVED = new TreeMap<>();

  private static final List<String> TIER_FIELDS =
      List.of("/service_tier", "/serviceTier", "/serviceTier/type");
  private static final List<String> PRICED_FIELDS = List.of("/speed", "/inference_geo");
  private static final Set<String> AT_LIST_PRICE =
      Set.of("", "auto", "default", "standard", "standard_only", "global");

  static {
    reserve("warmq waits for whole replies", "stream stream_options background");
    reserve("set model at the top of the provider file", "model modelId models");
    reserve(
        "the job's prompt sets it",
        "messages input contents system systemInstruction system_instruction tools toolConfig/tools");
    reserve(
        "set prompt.max_output_tokens in the job",
        "max_tokens max_completion_tokens max_output_tokens n_predict inferenceConfig/maxTokens"
            + " generationConfig/maxOutputTokens generationConfig/max_output_tokens");
    reserve(
        "a row has one answer, and more would be billed",
        "n best_of generationConfig/candidateCount generationConfig/candidate_count");
    reserve(
        "warmq places cache entries itself; see the cache section",
        "cache_control prompt_cache_options cachedContent cached_content");
    reserve("spell it generationConfig", "generation_config");
    reserve("name the key with api_key_env", "api_key");
  }

  private Params() {}

  private static void reserve(String advice, String fields) {
    for (String field : fields.split(" ")) {
      RESERVED.put("/" + field, advice);
    }
  }

  static JsonNode read(Settings section) {
    JsonNode params = section.json();
    RESERVED.forEach(
        (field, advice) -> {
          if (!params.at(field).isMissingNode()) {
            throw section.error(keyOf(field), "cannot be set: " + advice);
          }
        });
    for (String field : TIER_FIELDS) {
      if (params.at(field).asText().equalsIgnoreCase("flex")) {
        throw section.error(keyOf(field), "cannot be flex. Set tier: flex, which prices it too.");
      }
    }
    return params;
  }

  /** Whether they ask for a service, such as priority, that the catalog has no prices for. */
  static boolean changePrices(JsonNode params) {
    return List.of(TIER_FIELDS, PRICED_FIELDS).stream()
        .flatMap(List::stream)
        .anyMatch(field -> !AT_LIST_PRICE.contains(params.at(field).asText()));
  }

  private static String keyOf(String pointer) {
    return pointer.substring(1).replace('/', '.');
  }
}
