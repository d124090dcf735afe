package dev.warmq.client.send;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import okhttp3.Connection;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import okio.BufferedSource;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** HTTP that sends each request at most once, and knows whether a failed one may have arrived. */
public final class Http implements AutoCloseable {
  /** A whole reply. */
  public record Answer(int status, Headers headers, byte[] body) {}

  /** A failure before any of the request had left, so nothing was billed. */
  public static final class NotSent extends IOException {
    private static final long serialVersionUID = 1L;

    NotSent(IOException cause) {
      super(cause.getMessage(), cause);
    }
  }

  /** A reply over {@link #MAX_REPLY_BYTES}, which is left unread. */
  public static final class TooLarge extends IOException {
    private static final long serialVersionUID = 1L;

    final int status;

    TooLarge(int status) {
      super("the reply is over the limit of 16 MB");
      this.status = status;
    }
  }

  private static final class StaleConnection extends IOException {
    private static final long serialVersionUID = 1L;
  }

  public static final int MAX_REPLY_BYTES = 16 << 20;

  public static final MediaType JSON = MediaType.get("application/json");
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);
  private static final long SURELY_OPEN_NANOS = Duration.ofMillis(200).toNanos();

  private final Map<Connection, Long> lastUsed = Collections.synchronizedMap(new WeakHashMap<>());
  private final OkHttpClient client;

  /** {@code tls} says whether any address is https; loading the trust store is slow. */
  public Http(int connections, Duration timeout, boolean tls) {
    client =
        new OkHttpClient.Builder()
            .connectionSpecs(
                tls
                    ? List.of(ConnectionSpec.MODERN_TLS, ConnectionSpec.CLEARTEXT)
                    : List.of(ConnectionSpec.CLEARTEXT))
            .socketFactory(new NoDelaySockets())
            .connectionPool(new ConnectionPool(connections, 1, TimeUnit.MINUTES))
            .connectTimeout(CONNECT_TIMEOUT)
            .callTimeout(timeout)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            // A redirect would carry the key and the documents to a host the user never named.
            .followRedirects(false)
            .addNetworkInterceptor(this::refuseStale)
            .build();
  }

  /** Any exception but {@link NotSent} means that the server may have acted on the request. */
  public Answer post(HttpUrl url, Headers headers, byte[] json) throws IOException {
    return send("POST", url, headers, RequestBody.create(json, JSON), null);
  }

  /**
   * As {@link #post}, for any method and body.
   *
   * @param into if given, takes a successful reply of any size in place of the answer's body
   */
  public Answer send(
      String method,
      HttpUrl url,
      Headers headers,
      @Nullable RequestBody content,
      @Nullable OutputStream into)
      throws IOException {
    while (true) {
      OnceBody body = content == null ? null : new OnceBody(content);
      Request request =
          new Request.Builder().url(url).headers(headers).method(method, body).build();
      try (Response response = client.newCall(request).execute()) {
        BufferedSource source = response.body().source();
        if (into != null && response.isSuccessful()) {
          source.readAll(Okio.sink(into));
        }
        if (source.request(MAX_REPLY_BYTES + 1L)) {
          throw new TooLarge(response.code());
        }
        return new Answer(response.code(), response.headers(), source.readByteArray());
      } catch (StaleConnection closed) {
        // Each round closes one pooled connection, so this ends.
        continue;
      } catch (IOException e) {
        throw body == null || body.begun ? e : new NotSent(e);
      }
    }
  }

  @Override
  public void close() {
    client.connectionPool().evictAll();
  }

  /** Sending on a connection that the server closed while idle would look like a paid drop. */
  private Response refuseStale(Interceptor.Chain chain) throws IOException {
    Connection connection = chain.connection();
    if (connection == null || connection.protocol() != Protocol.HTTP_1_1) {
      return chain.proceed(chain.request());
    }
    Long used = lastUsed.get(connection);
    if (used != null && System.nanoTime() - used > SURELY_OPEN_NANOS && isClosed(connection)) {
      connection.socket().close();
      throw new StaleConnection();
    }
    Response response = chain.proceed(chain.request());
    lastUsed.put(connection, System.nanoTime());
    return response;
  }

  private static boolean isClosed(Connection connection) {
    Socket socket = connection.socket();
    try {
      int timeout = socket.getSoTimeout();
      socket.setSoTimeout(1);
      try {
        socket.getInputStream().read();
        return true;
      } catch (SocketTimeoutException silent) {
        socket.setSoTimeout(timeout);
        return false;
      }
    } catch (IOException broken) {
      return true;
    }
  }

  /** OkHttp re-sends any other kind of body after a drop, a 408 or a 503. */
  private static final class OnceBody extends RequestBody {
    private final RequestBody content;
    private boolean begun;

    OnceBody(RequestBody content) {
      this.content = content;
    }

    @Override
    public @Nullable MediaType contentType() {
      return content.contentType();
    }

    @Override
    public long contentLength() throws IOException {
      return content.contentLength();
    }

    @Override
    public boolean isOneShot() {
      return true;
    }

    @Override
    public void writeTo(BufferedSink sink) throws IOException {
      begun = true;
      content.writeTo(sink);
    }
  }

  /** With Nagle's algorithm on, each POST of a few packets stalls for 40 ms. */
  private static final class NoDelaySockets extends SocketFactory {
    @Override
    public Socket createSocket() throws IOException {
      return noDelay(new Socket());
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
      return noDelay(new Socket(host, port));
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort)
        throws IOException {
      return noDelay(new Socket(host, port, local, localPort));
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
      return noDelay(new Socket(host, port));
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
        throws IOException {
      return noDelay(new Socket(host, port, local, localPort));
    }

    private static Socket noDelay(Socket socket) throws IOException {
      socket.setTcpNoDelay(true);
      return socket;
    }
  }
}
