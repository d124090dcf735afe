package dev.warmq.jobs.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.warmq.client.config.ConfigException;
import dev.warmq.jobs.job.MetricsTargets;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Base64;
import java.util.function.Consumer;
import java.util.function.Supplier;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Serves meters to Prometheus and pushes them to a Pushgateway, where the job asks for either. */
final class MetricsExport implements AutoCloseable {
  private static final String TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8";
  private static final Duration PUSH_TIMEOUT = Duration.ofSeconds(5);

  private final MetricsTargets targets;
  private final RunFacts.Subject subject;
  private final Supplier<String> text;
  private final Consumer<String> warnings;
  private final @Nullable HttpServer server;

  // Guarded by this.
  private boolean pushFailed;

  MetricsExport(
      MetricsTargets targets,
      RunFacts.Subject subject,
      Supplier<String> text,
      Consumer<String> warnings) {
    this.targets = targets;
    this.subject = subject;
    this.text = text;
    this.warnings = warnings;
    server = targets.port() == null ? null : listen(targets.host(), targets.port(), text);
  }

  /** One at a time, so the last push has the last figures. A failure never harms the run. */
  synchronized void push() {
    String gateway = targets.pushUrl();
    if (gateway == null) {
      return;
    }
    OkHttpClient client =
        new OkHttpClient.Builder().callTimeout(PUSH_TIMEOUT).followRedirects(false).build();
    Request request =
        new Request.Builder()
            .url(groupUrl(gateway))
            .header("Connection", "close")
            .put(RequestBody.create(text.get(), MediaType.get(TEXT_FORMAT)))
            .build();
    try (Response response = client.newCall(request).execute()) {
      if (!response.isSuccessful()) {
        throw new IOException("HTTP " + response.code());
      }
      pushFailed = false;
    } catch (IOException e) {
      if (!pushFailed) {
        warnings.accept("Cannot push metrics to " + gateway + ": " + e.getMessage());
      }
      pushFailed = true;
    }
  }

  @Override
  public void close() {
    if (server != null) {
      server.stop(0);
    }
  }

  /** A push replaces its group, so a simulated run must have a group of its own. */
  private HttpUrl groupUrl(String gateway) {
    return HttpUrl.get(gateway)
        .newBuilder()
        .addPathSegments("metrics/job@base64")
        .addPathSegment(Base64.getUrlEncoder().encodeToString(subject.job().getBytes(UTF_8)))
        .addPathSegments("simulated/" + subject.simulated())
        .build();
  }

  private static HttpServer listen(String host, int port, Supplier<String> text) {
    try {
      HttpServer server = HttpServer.create(new InetSocketAddress(host, port), 0);
      server.createContext("/metrics", exchange -> reply(exchange, text.get().getBytes(UTF_8)));
      server.start();
      return server;
    } catch (IOException e) {
      throw new ConfigException(
          "Cannot serve metrics on %s:%s: %s. Change metrics.port or metrics.host in the job file."
              .formatted(host, port, e.getMessage()));
    }
  }

  private static void reply(HttpExchange exchange, byte[] body) throws IOException {
    try (exchange) {
      exchange.getResponseHeaders().set("Content-Type", TEXT_FORMAT);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
