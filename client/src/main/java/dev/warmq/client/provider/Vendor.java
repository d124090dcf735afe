package dev.warmq.client.provider;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Who runs a server. It picks the catalog's entries, and details within a wire format. */
public enum Vendor {
  ANTHROPIC("api\\.anthropic\\.com", Api.ANTHROPIC),
  OPENAI("api\\.openai\\.com", Api.OPENAI_CHAT, Api.OPENAI_RESPONSES),
  AZURE(
      ".+\\.(openai|cognitiveservices|services\\.ai)\\.azure\\.(com|us)",
      Api.OPENAI_CHAT,
      Api.OPENAI_RESPONSES),
  GOOGLE("generativelanguage\\.googleapis\\.com", Api.GEMINI),
  BEDROCK("(.+\\.)?bedrock-runtime(-fips)?\\.[a-z0-9-]+\\.(vpce\\.)?amazonaws\\.com", Api.BEDROCK),
  DEEPSEEK("api\\.deepseek\\.com", Api.OPENAI_CHAT),
  OPENROUTER("openrouter\\.ai", Api.OPENAI_CHAT),
  /** A gateway or a self-hosted server, of which nothing is assumed. */
  OTHER(".*", Api.values());

  private final Pattern hosts;
  private final Set<Api> apis;

  Vendor(String hosts, Api... apis) {
    this.hosts = Pattern.compile(hosts);
    this.apis = Set.of(apis);
  }

  static Vendor at(String host, Api api) {
    return Arrays.stream(values())
        .filter(vendor -> vendor.speaks(api) && vendor.hosts.matcher(host).matches())
        .findFirst()
        .orElse(OTHER);
  }

  boolean speaks(Api api) {
    return apis.contains(api);
  }

  /** Whether OpenAI's own service is behind it, with that service's rules. */
  public boolean isOpenAi() {
    return this == OPENAI || this == AZURE;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
