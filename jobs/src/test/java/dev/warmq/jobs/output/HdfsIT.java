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
  private static AutoCloseable cluster;
  private static String address;

  @BeforeAll
  static void start(@TempDir Path files) throws IOException {
    MiniDFSCluster started =
        new MiniDFSCluster.Builder(new Configuration(), files.toFile()).build();
    cluster = started;
    address = started.getURI().toString();
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @Override
  OutputFolder folder(String name) {
    return OutputFolder.at(address + "/" + name, new Configuration());
  }

  @Override
  Map<String, String> readerSettings() {
    return Map.of();
  }
}
