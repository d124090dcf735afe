package dev.warmq.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryPageTest {
  private static final String FRAME =
      """
      import java.util.*;
      import org.apache.spark.sql.*;
      %s
      class Example {
        void run(SparkSession spark, String lease, String schema) throws Exception {
      %s
        }
      }
      """;

  @Test
  void theJavaExamplesCompile(@TempDir Path folder) throws IOException {
    List<String> examples =
        Pattern.compile("(?s)```java(.*?)```")
            .matcher(Files.readString(Path.of("../docs/library.md")))
            .results()
            .map(block -> block.group(1))
            .toList();
    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      Map<Boolean, String> imports =
          example
              .lines()
              .collect(
                  Collectors.partitioningBy(
                      line -> line.startsWith("import "), Collectors.joining("\n")));
      Path source = folder.resolve("Example.java");
      Files.writeString(source, FRAME.formatted(imports.get(true), imports.get(false)));
      ByteArrayOutputStream errors = new ByteArrayOutputStream();
      String classPath = System.getProperty("java.class.path");

      int status =
          ToolProvider.getSystemJavaCompiler()
              .run(null, null, errors, "-proc:none", "-cp", classPath, source.toString());

      assertThat(status).as("%s", errors).isZero();
    }
  }
}
