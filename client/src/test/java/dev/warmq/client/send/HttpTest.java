package dev.warmq.client.send;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the bodies that a raw socket reads, in the cases where OkHttp would send one twice. */
@Timeout(60)
class HttpTest {
  private static final String DROP = "";
  private static final String OK = reply(200, "Server: test");

  private final Http http = new Http(1, Duration.ofSeconds(30), false);
  private final Queue<String> replies = new ConcurrentLinkedQueue<>();
  private final AtomicInteger bodies = new AtomicInteger();
  private ServerSocket server;
  private volatile Socket connection;

  @BeforeEach
  void listen() throws IOException {
    server = new ServerSocket(0, 8, InetAddress.getByName("127.0.0.1"));
    new Thread(this::serve).start();
  }

  @AfterEach
  void close() throws IOException {
    http.close();
    server.close();
  }

  @Test
  void aDropOnAPooledConnectionIsNotSentAgainAndMayHaveBeenBilled() throws IOException {
    post();
    replies.add(DROP);

    assertThatThrownBy(this::post)
        .isInstanceOf(IOException.class)
        .isNotInstanceOf(Http.NotSent.class);
    assertThat(bodies).hasValue(2);
  }

  @ParameterizedTest
  @CsvSource({"408,Server: test", "503,Retry-After: 0", "307,Location: /other", "303,Location: /b"})
  void aStatusThatInvitesAnotherRequestIsOnlyReported(int status, String header)
      throws IOException {
    replies.add(reply(status, header));

    assertThat(post().status()).isEqualTo(status);
    assertThat(bodies).hasValue(1);
  }

  @Test
  void aConnectionThatWasClosedWhileIdleCostsNoAttempt() throws Exception {
    post();
    connection.close();
    Thread.sleep(300);

    assertThat(post().status()).isEqualTo(200);
    assertThat(bodies).hasValue(2);
  }

  @Test
  void aRefusedConnectionIsKnownToBeFree() throws IOException {
    try (Socket bound = new Socket()) {
      bound.bind(new InetSocketAddress("127.0.0.1", 0));

      assertThatThrownBy(() -> post(bound.getLocalPort())).isInstanceOf(Http.NotSent.class);
    }
  }

  private Http.Answer post() throws IOException {
    return post(server.getLocalPort());
  }

  private Http.Answer post(int port) throws IOException {
    return http.post(
        HttpUrl.get("http://127.0.0.1:" + port), Headers.of(), "{}".getBytes(US_ASCII));
  }

  private static String reply(int status, String header) {
    return "HTTP/1.1 " + status + " Status\r\n" + header + "\r\nContent-Length: 0\r\n\r\n";
  }

  private void serve() {
    while (!server.isClosed()) {
      try (Socket accepted = server.accept()) {
        connection = accepted;
        converse(accepted);
      } catch (IOException closedByTheTest) {
        // The loop ends if it was the server's socket.
      }
    }
  }

  private void converse(Socket socket) throws IOException {
    InputStream in = socket.getInputStream();
    for (int read = in.read(); read >= 0; read = in.read()) {
      if (read == '}') {
        bodies.incrementAndGet();
        String reply = replies.isEmpty() ? OK : replies.remove();
        if (reply.equals(DROP)) {
          return;
        }
        socket.getOutputStream().write(reply.getBytes(US_ASCII));
      }
    }
  }
}
