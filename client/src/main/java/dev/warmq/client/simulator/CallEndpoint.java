package dev.warmq.client.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The endpoint that answers one prompt a request. */
final class CallEndpoint implements Endpoint {
  final List<ObjLongConsumer<Prompt>> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong calls = new AtomicLong();
  private final Wire wire;
  private final Engine engine;

  CallEndpoint(Wire wire, Engine engine) {
    this.wire = wire;
    this.engine = engine;
  }

  @Override
  public boolean serves(Received request) {
    return request.method().equals("POST") && request.path().equals(wire.path());
  }

  @Override
  public Due handle(Received request) {
    return answer(parse(request.body()), request, false);
  }

  /** Answers a call, or with {@code batched} one item of the request. */
  Due answer(JsonNode body, Received request, boolean batched) {
    Prompt prompt =
        body.has("cachedContent")
            ? engine.stored.read(body, whole -> wire.read(whole, request.headers()))
            : wire.read(body, request.headers());
    long call = calls.incrementAndGet();
    listeners.forEach(listener -> listener.accept(prompt, call));
    Fault fault = engine.faults.pick(call, prompt);
    Completion completion = engine.complete(prompt, request.replica(), fault, batched);
    long delay = fault == Fault.SLOW ? engine.faults.slowBy.toNanos() : 0;
    return new Due(respond(completion, prompt, fault), completion.finishedAt() + delay);
  }

  private @Nullable Response respond(Completion completion, Prompt prompt, @Nullable Fault fault) {
    if (fault == Fault.DROPPED) {
      return null;
    }
    if (fault == Fault.HTML) {
      return Response.text(200, "text/html", "<html><body>Please sign in.</body></html>");
    }
    ObjectNode reply = wire.write(completion, prompt);
    if (fault == Fault.NO_ANSWER) {
      reply.remove(wire.answerField());
    } else if (fault == Fault.NO_USAGE) {
      reply.remove(wire.usageField());
    }
    return Response.json(200, reply).header(wire.requestIdHeader(), "req_" + completion.id());
  }

  static JsonNode parse(byte[] body) {
    try {
      return Wire.JSON.readTree(body);
    } catch (IOException e) {
      throw new Rejection(Rejection.Kind.INVALID, "The request body is not valid JSON.");
    }
  }
}
