package dev.warmq.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class ShadedJarIT {
  @Test
  void noBundledClassCanClashWithSparksOwn() throws IOException {
    try (JarFile jar = new JarFile("target/warmq.jar")) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .contains("dev/warmq/shaded/okhttp3/OkHttpClient.class")
          .filteredOn(name -> !name.startsWith("dev/warmq/"))
          .as("classes that need a relocation in jobs/pom.xml")
          .isEmpty();
    }
  }
}
