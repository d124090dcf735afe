package dev.warmq.client.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.request.Role;
import java.net.URI;
import java.util.List;
import okhttp3.Headers;

/** One provider's wire format. It does no IO, and any thread may use it. */
public interface Dialect {
  /** The most breakpoints that one request may carry. */
  int MAX_MARKS = 4;

  /** Where to POST calls for the replica with this base URL. */
  URI endpoint(URI baseUrl);

  /** Whether the provider writes a prompt to its cache without a breakpoint. */
  boolean writesUnasked();

  byte[] encode(Call call);

  /** The headers that version and authenticate a POST of this body. */
  Headers headers(URI endpoint, byte[] body, ApiKey key);

  /**
   * Throws {@code ConfigException} if calls are signed with credentials that this machine lacks.
   */
  default void requireCredentials() {}

  /** Never throws, whatever the body holds. */
  Reply decode(int status, Headers headers, byte[] body);

  /** Whether a segment with this role can carry a breakpoint. */
  boolean canMark(Role role);

  /** Why the provider would refuse this answer schema; empty if it would not. */
  List<String> schemaProblems(JsonNode schema);
}
