package dev.warmq.client.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warmq.client.call.Cause;
import dev.warmq.client.dialect.Call;
import dev.warmq.client.dialect.Dialect;
import dev.warmq.client.dialect.Dialects;
import dev.warmq.client.dialect.Reply;
import dev.warmq.client.provider.ApiKey;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.schedule.Turn;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Real calls in real time. Each is encoded, posted and decoded on a thread of its own. */
public final class HttpWire implements Wire, AutoCloseable {
  private record Endpoint(URI uri, HttpUrl url) {}

  private final long epoch = System.nanoTime();
  private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool(HttpWire::thread);
  private final Dialect dialect;
  private final ApiKey key;
  private final List<Endpoint> endpoints;
  private final Http http;
  private final @Nullable StoredPrefixes stored;

  public HttpWire(Provider provider, ApiKey key) {
    this.dialect = Dialects.of(provider);
    this.key = key;
    this.endpoints =
        provider.replicas().stream()
            .map(dialect::endpoint)
            .map(uri -> new Endpoint(uri, HttpUrl.get(uri.toString())))
            .toList();
    boolean tls = endpoints.stream().anyMatch(endpoint -> endpoint.url().isHttps());
    this.http = new Http(provider.limits().concurrency(), provider.timeout(), tls);
    BigDecimal storage = provider.priceRules().cacheStorage();
    this.stored = storage == null ? null : new StoredPrefixes(provider, storage, http, threads);
  }

  @Override
  public long now() {
    return System.nanoTime() - epoch;
  }

  @Override
  public void send(String attemptId, int replica, Call call) {
    threads.execute(() -> exchange(attemptId, endpoints.get(replica), call));
  }

  @Override
  public List<Arrival> await(long until) throws InterruptedException {
    Arrival first = arrivals.poll(until - now(), TimeUnit.NANOSECONDS);
    if (first == null) {
      return List.of();
    }
    List<Arrival> all = new ArrayList<>();
    all.add(first);
    arrivals.drainTo(all);
    return all;
  }

  @Override
  public Arrival close(Turn turn, Arrival arrival) {
    return stored == null
        ? arrival
        : stored.close(turn, endpoints.get(turn.replica()).url(), arrival);
  }

  @Override
  public void close() {
    if (stored != null) {
      stored.deleteAll();
    }
    threads.shutdown();
    http.close();
  }

  private void exchange(String attemptId, Endpoint endpoint, Call call) {
    long began = now();
    Integer status = null;
    Cause stage = Cause.FATAL;
    Reply reply = null;
    try {
      byte[] body = dialect.encode(call);
      Headers headers = dialect.headers(endpoint.uri(), body, key);
      stage = Cause.LOST;
      Http.Answer answer =
          stored == null
              ? http.post(endpoint.url(), headers, body)
              : stored.post(attemptId, endpoint.url(), headers, call, body);
      status = answer.status();
      reply = dialect.decode(answer.status(), answer.headers(), withoutKey(answer));
    } catch (Http.NotSent e) {
      reply = failed(Cause.NOT_SENT, "cannot reach " + endpoint.url().redact(), e.getCause());
    } catch (Http.TooLarge e) {
      status = e.status;
      reply = Reply.failed(Cause.MALFORMED, String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException e) {
      reply = failed(stage, stage == Cause.LOST ? "no reply" : "cannot build the request", e);
    } finally {
      // Even an Error must end the call, or its dispatcher would wait for ever.
      reply = reply == null ? Reply.failed(stage, "the call's thread died") : reply;
      arrivals.add(new Arrival(attemptId, reply, status, (now() - began) / 1_000_000));
    }
  }

  /** Done before decoding, which shortens a message and could leave half of a key in it. */
  private byte[] withoutKey(Http.Answer answer) {
    return answer.status() / 100 == 2
        ? answer.body()
        : key.scrub(new String(answer.body(), UTF_8)).getBytes(UTF_8);
  }

  private static Reply failed(Cause cause, String what, @Nullable Throwable why) {
    return Reply.failed(cause, what + " (" + why + ")");
  }

  private static Thread thread(Runnable work) {
    Thread thread = new Thread(work, "warmq-call");
    thread.setDaemon(true);
    return thread;
  }
}
