package dev.warmq.client.provider;

import java.util.Locale;

/** The wire formats that warmq speaks. */
public enum Api {
  ANTHROPIC,
  OPENAI_CHAT,
  OPENAI_RESPONSES,
  GEMINI,
  BEDROCK;

  /** The value of {@code api} in a provider file. It is part of every request hash. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
