package dev.warmq.client.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warmq.client.config.ConfigException;
import dev.warmq.client.provider.KeySource.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullAndEmptySource;
import org.junit.jupiter.params.provider.ValueSource;

class KeySourceTest {
  @Test
  void readsAKeyFromEachPlace(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("key"), "\uFEFFfrom-file\r\n");
    assertThat(new KeySource(Kind.FILE, file.toString()).resolve().secret()).isEqualTo("from-file");
    assertThat(new KeySource(Kind.ALIAS, "a").resolve(alias -> ("from-" + alias).toCharArray()))
        .extracting(ApiKey::secret)
        .isEqualTo("from-a");
    assertThat(new KeySource(Kind.ENV, "E").resolve(name -> "from-" + name + "\n", alias -> null))
        .extracting(ApiKey::secret)
        .isEqualTo("from-E");
    assertThat(KeySource.NONE.resolve()).isEqualTo(ApiKey.NONE);
  }

  @ParameterizedTest
  @NullAndEmptySource
  @ValueSource(strings = {" \n", "hush\nhush", "Bearer hush", "hush\u200b"})
  void refusesAnUnusableKeyWithoutShowingIt(String key) {
    assertThatThrownBy(() -> new KeySource(Kind.ENV, "MY_KEY").resolve(name -> key, alias -> null))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("MY_KEY")
        .hasMessageNotContaining("hush");
  }
}
