package dev.warmq.jobs.storage;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;

/** An S3 server on loopback with one bucket. It runs SeaweedFS's {@code weed} from the PATH. */
public final class LocalS3 implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String KEY = "dummy";
  // SeaweedFS puts each service's gRPC port this far above its HTTP port.
  private static final int GRPC_OFFSET = 10_000;
  private static final int SERVICES = 4;

  private final Process server;
  private final int filerPort;
  private final int s3Port;
  private final String bucket;

  private LocalS3(Path folder) throws IOException {
    int first = freePorts();
    filerPort = first + 2;
    s3Port = first + 3;
    // Hadoop caches a file system by bucket, so each server needs a name of its own.
    bucket = "bucket-" + s3Port;
    Path users =
        Files.writeString(
            folder.resolve("users.json"),
            """
            {"identities": [{"name": "test", "actions": ["Admin", "Read", "List", "Write"],
              "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}"""
                .formatted(KEY, KEY));
    List<String> command =
        List.of(
            "weed",
            "-logtostderr=true",
            "server",
            "-dir=" + folder,
            "-ip=" + HOST,
            "-ip.bind=" + HOST,
            "-master.telemetry=false",
            "-master.peers=none",
            "-master.port=" + first,
            "-master.volumeSizeLimitMB=64",
            "-volume.port=" + (first + 1),
            "-volume.max=100",
            "-filer.port=" + filerPort,
            "-filer.localSocket=" + folder.resolve("filer.sock"),
            "-s3",
            "-s3.port=" + s3Port,
            "-s3.port.iceberg=0",
            "-s3.localSocket=" + folder.resolve("s3.sock"),
            "-s3.config=" + users);
    server =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("weed.log").toFile())
            .start();
  }

  /** Returns once the bucket can be used. The server keeps its files in {@code folder}. */
  public static LocalS3 start(Path folder) throws IOException, InterruptedException {
    LocalS3 s3 = new LocalS3(folder);
    HttpClient http = HttpClient.newHttpClient();
    for (int tries = 0; tries < 300 && s3.server.isAlive(); tries++) {
      // The first upload makes the bucket, and fails until there is a volume to hold it.
      if (status(http, "GET", s3.s3Port, "/status") == 200
          && status(http, "PUT", s3.filerPort, "/buckets/" + s3.bucket + "/first") == 201) {
        return s3;
      }
      Thread.sleep(200);
    }
    s3.close();
    throw new IOException("weed did not start:\n" + Files.readString(folder.resolve("weed.log")));
  }

  public String location(String path) {
    return "s3a://" + bucket + "/" + path;
  }

  /** Hadoop's settings. For Spark, put {@code spark.hadoop.} before each. */
  public Map<String, String> settings() {
    return Map.of(
        "fs.s3a.endpoint",
        "http://" + HOST + ":" + s3Port,
        "fs.s3a.endpoint.region",
        "us-east-1",
        "fs.s3a.path.style.access",
        "true",
        // The default chain would also ask a cloud's metadata service.
        "fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key",
        KEY,
        "fs.s3a.secret.key",
        KEY);
  }

  public Configuration configuration() {
    Configuration hadoop = new Configuration();
    settings().forEach(hadoop::set);
    return hadoop;
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }

  private static int status(HttpClient http, String method, int port, String path)
      throws InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + HOST + ":" + port + path))
            .method(method, BodyPublishers.ofString(method.equals("PUT") ? "content" : ""))
            .timeout(Duration.ofSeconds(5))
            .build();
    try {
      return http.send(request, BodyHandlers.discarding()).statusCode();
    } catch (IOException notListening) {
      return 0;
    }
  }

  private static int freePorts() throws IOException {
    for (int tries = 1; ; tries++) {
      int first = ThreadLocalRandom.current().nextInt(12_000, 22_000);
      try {
        for (int port = first; port < first + SERVICES; port++) {
          new ServerSocket(port, 1, InetAddress.getByName(HOST)).close();
          new ServerSocket(port + GRPC_OFFSET, 1, InetAddress.getByName(HOST)).close();
        }
        return first;
      } catch (IOException taken) {
        if (tries == 20) {
          throw taken;
        }
      }
    }
  }
}
