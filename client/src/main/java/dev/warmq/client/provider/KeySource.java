package dev.warmq.client.provider;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.config.TextFile;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a provider's key comes from. It holds no secret.
 *
 * @param name the variable, absolute path, alias or AWS region
 */
public record KeySource(Kind kind, String name) implements Serializable {
  public static final KeySource NONE = new KeySource(Kind.NONE, "");

  /** The places that a key can be kept in. */
  public enum Kind {
    NONE,
    ENV,
    FILE,
    /** An entry of Hadoop's credential provider. */
    ALIAS,
    /** No key: the dialect signs each call with the AWS credentials of its machine. */
    AWS
  }

  /** Reads the key where there is no Hadoop to look an alias up in. */
  public ApiKey resolve() {
    return resolve(alias -> null);
  }

  /**
   * Reads the key.
   *
   * @param aliases looks an alias up, such as Hadoop's {@code Configuration.getPassword}
   * @throws ConfigException if it is missing, blank or unfit for a header
   */
  public ApiKey resolve(Function<String, char @Nullable []> aliases) {
    return resolve(System::getenv, aliases);
  }

  ApiKey resolve(
      Function<String, @Nullable String> environment, Function<String, char @Nullable []> aliases) {
    return switch (kind) {
      case NONE, AWS -> ApiKey.NONE;
      case ENV -> checked(environment.apply(name), "api_key_env: the environment variable");
      case FILE -> checked(fileText(), "api_key_file: the file");
      case ALIAS -> {
        char[] secret = aliases.apply(name);
        yield checked(
            secret == null ? null : new String(secret), "api_key_alias: the Hadoop credential");
      }
    };
  }

  private String fileText() {
    try {
      return TextFile.read(Path.of(name));
    } catch (ConfigException e) {
      throw new ConfigException("api_key_file: " + e.getMessage(), e);
    }
  }

  private ApiKey checked(@Nullable String found, String place) {
    if (found == null || found.isBlank()) {
      throw new ConfigException(
          "%s %s is %s. Put the provider's API key there."
              .formatted(place, name, found == null ? "not set" : "empty"));
    }
    String secret = found.strip();
    if (!secret.chars().allMatch(c -> c > ' ' && c <= '~')) {
      throw new ConfigException(
          "%s %s holds a blank, a line break or a non-ASCII character. It must hold the key alone."
              .formatted(place, name));
    }
    return new ApiKey(secret);
  }
}
