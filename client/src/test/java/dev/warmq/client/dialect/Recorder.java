package dev.warmq.client.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import okhttp3.Headers;

/** A loopback server that gives an SDK's client one reply and keeps what the client sent. */
public final class Recorder implements AutoCloseable {
  public record Sent(URI uri, Headers headers, String body) {}

  private final HttpServer server;
  private volatile Sent sent;

  public Recorder(String reply) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          Headers.Builder headers = new Headers.Builder();
          exchange.getRequestHeaders().forEach((name, values) -> headers.add(name, values.get(0)));
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          sent = new Sent(url().resolve(exchange.getRequestURI()), headers.build(), body);
          byte[] bytes = reply.getBytes(UTF_8);
          exchange.getResponseHeaders().add("Content-Type", "application/json");
          exchange.sendResponseHeaders(200, bytes.length);
          exchange.getResponseBody().write(bytes);
          exchange.close();
        });
    server.start();
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  public Sent sent() {
    return sent;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
