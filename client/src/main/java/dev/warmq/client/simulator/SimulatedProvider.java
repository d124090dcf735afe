package dev.warmq.client.simulator;

import dev.warmq.client.provider.Provider;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A provider on loopback, with a vendor's wire format, a prompt cache, rate limits and a bill. */
public final class SimulatedProvider implements AutoCloseable {
  private final Wire wire;
  private final Engine engine;
  private final CallEndpoint calls;
  private final Batches batches;
  private final List<Endpoint> endpoints;
  private final LoopbackServer server;
  private final Provider provider;
  private volatile @Nullable String key;
  private volatile boolean statesLimits;

  private SimulatedProvider(Provider truth, Traits traits) {
    wire = Wire.of(truth);
    engine = new Engine(truth, traits);
    calls = new CallEndpoint(wire, engine);
    batches = new Batches(wire, calls);
    endpoints =
        switch (truth.api()) {
          case ANTHROPIC -> List.of(calls, new AnthropicBatchEndpoint(batches));
          case OPENAI_CHAT, OPENAI_RESPONSES ->
              List.of(calls, new OpenAiBatchEndpoint(batches, wire.path()));
          case GEMINI ->
              List.of(
                  calls, new GeminiBatchEndpoint(batches, wire.path()), engine.stored.endpoint());
          case BEDROCK -> List.of(calls);
        };
    server = new LoopbackServer(this::handle, engine.books);
    List<URI> replicas = new ArrayList<>();
    for (int replica = 0; replica < truth.replicas().size(); replica++) {
      int port = server.start(replica, 0);
      replicas.add(URI.create("http://" + LoopbackServer.HOST + ":" + port + wire.basePath()));
    }
    provider = StandIn.at(replicas, truth);
  }

  /** Stands in for a real provider: the same format, terms and prices, on a faster clock. */
  public static SimulatedProvider like(Provider real) {
    return start(StandIn.spedUp(real), StandIn.quickTraits()).stateLimits();
  }

  /**
   * Serves exactly the given format, model, cache terms, limits and prices. Of the addresses, only
   * their number matters.
   */
  public static SimulatedProvider start(Provider truth, Traits traits) {
    return new SimulatedProvider(truth, traits);
  }

  /** The identity under which any stand-in for this provider answers. */
  public static String identityFor(Provider real) {
    return StandIn.identity(real);
  }

  /** The provider that points here. It has no key, and an identity that no real one can have. */
  public Provider provider() {
    return provider;
  }

  /** The base URL of the first replica, as a provider file takes it. */
  public URI baseUrl() {
    return provider.replicas().get(0);
  }

  public Books books() {
    return engine.books;
  }

  public CachedContentsStore cachedContents() {
    return engine.stored;
  }

  public Batches batches() {
    return batches;
  }

  public Faults faults() {
    return engine.faults;
  }

  /** Rejects calls with any other key, and echoes the keys that they had, as some gateways do. */
  public SimulatedProvider requireKey(String secret) {
    key = secret;
    return this;
  }

  /** Sends rate-limit headers, in the formats that have them. */
  public SimulatedProvider stateLimits() {
    statesLimits = true;
    return this;
  }

  /** Replaces the made-up answers. */
  public SimulatedProvider answerWith(Function<Prompt, String> answers) {
    engine.answers = answers;
    return this;
  }

  /** Shows each well-formed call and its number, from 1, before it is billed or struck. */
  public SimulatedProvider onCall(ObjLongConsumer<Prompt> listener) {
    calls.listeners.add(listener);
    return this;
  }

  /** Shows each call as it is billed. */
  public SimulatedProvider onCharge(Consumer<Charge> listener) {
    engine.charges = listener;
    return this;
  }

  /** Runs the action when the nth well-formed call arrives. That call waits for it. */
  public SimulatedProvider atCall(long nth, Runnable action) {
    return onCall(
        (prompt, number) -> {
          if (number == nth) {
            action.run();
          }
        });
  }

  /** Closes the replica's port and connections. */
  public void stopReplica(int replica) {
    server.stop(replica);
  }

  /** Opens a stopped replica's port again. */
  public void startReplica(int replica) {
    server.start(replica, provider.replicas().get(replica).getPort());
  }

  @Override
  public void close() {
    server.close();
  }

  private Endpoint.Due handle(Endpoint.Received request) {
    Endpoint.Due due;
    try {
      due = route(request);
    } catch (Rejection rejection) {
      due = reject(rejection);
    } catch (RuntimeException e) {
      due = reject(new Rejection(Rejection.Kind.INTERNAL, "The simulator failed: " + e));
    }
    Response response = due.response();
    if (statesLimits && response != null) {
      response.headers().putAll(engine.quotaHeaders(wire));
    }
    return due;
  }

  private Endpoint.Due route(Endpoint.Received request) {
    String required = key;
    if (required != null && !wire.authorizes(request.headers(), required)) {
      throw new Rejection(
          Rejection.Kind.BAD_KEY, "Invalid API key among " + request.headers().values());
    }
    for (Endpoint endpoint : endpoints) {
      if (endpoint.serves(request)) {
        return endpoint.handle(request);
      }
    }
    throw new Rejection(Rejection.Kind.NOT_FOUND, "No such path: " + request.path());
  }

  private Endpoint.Due reject(Rejection rejection) {
    Response response = wire.reject(rejection);
    engine.books.rejected(response.status());
    return Endpoint.Due.now(response);
  }
}
