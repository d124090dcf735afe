package dev.warmq.client.config;

/** The job, provider or input is wrong. The message names the cause, and nothing was sent. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ConfigException(String message) {
    super(message);
  }

  public ConfigException(String message, Throwable cause) {
    super(message, cause);
  }
}
