package dev.warmq.client.simulator;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** HTTP on one loopback port for each replica. A reply that is not yet due holds no thread. */
final class LoopbackServer implements AutoCloseable {
  static final String HOST = "127.0.0.1";

  private static final int BACKLOG = 4096;
  private static final int READERS = 4;

  static {
    // The JDK reads these once, when it makes its first server. By default it delays each reply
    // by 40 ms, and closes all idle connections beyond 200 under the client's feet.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    System.getProperties().putIfAbsent("sun.net.httpserver.maxIdleConnections", "10000");
  }

  private final ExecutorService readers =
      Executors.newFixedThreadPool(READERS, LoopbackServer::daemon);
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(LoopbackServer::daemon);
  private final Map<Integer, HttpServer> running = new ConcurrentHashMap<>();
  private final Function<Endpoint.Received, Endpoint.Due> handler;
  private final Books books;

  LoopbackServer(Function<Endpoint.Received, Endpoint.Due> handler, Books books) {
    this.handler = handler;
    this.books = books;
  }

  /** Listens on the port, or on a free one for 0, and returns it. */
  int start(int replica, int port) {
    try {
      HttpServer server = HttpServer.create(new InetSocketAddress(HOST, port), BACKLOG);
      server.createContext("/", exchange -> receive(replica, exchange));
      server.setExecutor(readers);
      server.start();
      running.put(replica, server);
      return server.getAddress().getPort();
    } catch (IOException e) {
      throw new UncheckedIOException("The simulated provider cannot listen on " + HOST, e);
    }
  }

  void stop(int replica) {
    HttpServer server = running.remove(replica);
    if (server != null) {
      server.stop(0);
    }
  }

  @Override
  public void close() {
    running.keySet().forEach(this::stop);
    readers.shutdownNow();
    timer.shutdownNow();
  }

  private void receive(int replica, HttpExchange exchange) throws IOException {
    Endpoint.Received request =
        new Endpoint.Received(
            replica,
            exchange.getRequestMethod(),
            exchange.getRequestURI().getPath(),
            exchange.getRequestURI().getQuery(),
            exchange.getRequestHeaders(),
            exchange.getRequestBody().readAllBytes());
    books.arrived();
    Endpoint.Due due = handler.apply(request);
    long delay = due.dueAt() - System.nanoTime();
    if (delay <= 0) {
      send(exchange, due);
    } else {
      timer.schedule(() -> send(exchange, due), delay, TimeUnit.NANOSECONDS);
    }
  }

  private void send(HttpExchange exchange, Endpoint.Due due) {
    // Counted before the client can know, or its next call would seem to overlap with this one.
    books.left();
    Response response = due.response();
    try (exchange) {
      if (response != null) {
        response.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(response.status(), response.body().length);
        exchange.getResponseBody().write(response.body());
      }
    } catch (IOException clientHungUp) {
      // The call stays billed, as it would at a vendor.
    }
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "warmq-simulator");
    thread.setDaemon(true);
    return thread;
  }
}
