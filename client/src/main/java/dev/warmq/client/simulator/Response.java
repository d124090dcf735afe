package dev.warmq.client.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;

/** An HTTP reply. */
record Response(int status, Map<String, String> headers, byte[] body) {
  static Response json(int status, JsonNode body) {
    return text(status, "application/json", body.toString());
  }

  static Response text(int status, String contentType, String body) {
    return new Response(
        status, new HashMap<>(Map.of("content-type", contentType)), body.getBytes(UTF_8));
  }

  Response header(String name, Object value) {
    headers.put(name, value.toString());
    return this;
  }
}
