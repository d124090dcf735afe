package dev.warmq.client.simulator;

import com.sun.net.httpserver.Headers;
import org.jspecify.annotations.Nullable;

/** One part of a vendor's HTTP API. */
interface Endpoint {
  /** An HTTP request with a good key. The path is decoded. */
  record Received(int replica, String method, String path, Headers headers, byte[] body) {}

  /**
   * What to send back, and when.
   *
   * @param response null closes the connection instead
   * @param dueAt on the clock of {@link System#nanoTime}
   */
  record Due(@Nullable Response response, long dueAt) {
    static Due now(Response response) {
      return new Due(response, System.nanoTime());
    }
  }

  boolean serves(Received request);

  /** May throw a {@link Rejection}. */
  Due handle(Received request);
}
