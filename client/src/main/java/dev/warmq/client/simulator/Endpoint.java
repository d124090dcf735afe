package dev.warmq.client.simulator;

import com.sun.net.httpserver.Headers;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One part of a vendor's HTTP API. */
interface Endpoint {
  /** An HTTP request with a good key. The path is decoded. */
  record Received(
      int replica,
      String method,
      String path,
      @Nullable String query,
      Headers headers,
      byte[] body) {
    boolean is(String expectedMethod, String expectedPath) {
      return method.equals(expectedMethod) && path.equals(expectedPath);
    }

    /** The one name that the path has between the two parts, if it is that kind of request. */
    @Nullable String name(String expectedMethod, String before, String after) {
      Matcher match =
          Pattern.compile(Pattern.quote(before) + "([^/:]+)" + Pattern.quote(after)).matcher(path);
      return method.equals(expectedMethod) && match.matches() ? match.group(1) : null;
    }

    @Nullable String parameter(String key) {
      Matcher match = Pattern.compile("(?:^|&)" + key + "=([^&]*)").matcher(String.valueOf(query));
      return match.find() ? match.group(1) : null;
    }
  }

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
