package dev.warmq.jobs.output;

import dev.warmq.jobs.storage.LocalS3;
import dev.warmq.jobs.storage.OutputFolder;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class S3IT extends RemoteOutputContract {
  private static LocalS3 s3;

  @BeforeAll
  static void start(@TempDir Path files) throws Exception {
    s3 = LocalS3.start(files);
  }

  @AfterAll
  static void stop() {
    s3.close();
  }

  @Override
  OutputFolder folder(String name) {
    return OutputFolder.at(s3.location(name), s3.configuration());
  }

  @Override
  Map<String, String> readerSettings() {
    return s3.settings();
  }
}
