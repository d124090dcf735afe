package dev.warmq.client.dialect;

import dev.warmq.client.provider.Provider;

/** Picks the wire format of a provider. */
public final class Dialects {
  private Dialects() {}

  public static Dialect of(Provider provider) {
    return switch (provider.api()) {
      case ANTHROPIC -> new AnthropicMessages(provider);
      case OPENAI_CHAT -> new OpenAiChat(provider);
      case OPENAI_RESPONSES -> new OpenAiResponses(provider);
      case GEMINI -> new Gemini(provider);
      case BEDROCK -> new BedrockConverse(provider);
    };
  }
}
