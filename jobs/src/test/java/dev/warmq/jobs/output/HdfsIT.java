package dev.warmq.jobs.output;

import dev.warmq.jobs.storage.OutputFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class HdfsIT extends RemoteOutputContract {
  private static MiniDFSCluster cluster;

  @BeforeAll
  static void start(@TempDir Path files) throws IOException {
    cluster = new MiniDFSCluster.Builder(new Configuration(), files.toFile()).build();
  }

  @AfterAll
  static void stop() {
    cluster.shutdown();
  }

  @Override
  OutputFolder folder(String name) {
    return OutputFolder.at(cluster.getURI() + "/" + name, new Configuration());
  }

  @Override
  Map<String, String> readerSettings() {
    return Map.of();
  }
}
