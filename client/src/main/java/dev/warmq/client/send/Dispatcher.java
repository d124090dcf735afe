package dev.warmq.client.send;

import dev.warmq.client.call.Attempt;
import dev.warmq.client.call.CallLog;
import dev.warmq.client.call.Cause;
import dev.warmq.client.call.Miss;
import dev.warmq.client.call.Origin;
import dev.warmq.client.dialect.Call;
import dev.warmq.client.dialect.Dialect;
import dev.warmq.client.dialect.Dialects;
import dev.warmq.client.dialect.Reply;
import dev.warmq.client.limit.Permits;
import dev.warmq.client.limit.Permits.Settlement;
import dev.warmq.client.limit.Permits.Verdict;
import dev.warmq.client.limit.Stop;
import dev.warmq.client.provider.Provider;
import dev.warmq.client.request.Hash;
import dev.warmq.client.request.Request;
import dev.warmq.client.schedule.Scheduler;
import dev.warmq.client.schedule.Turn;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Buys the answers to one sorted queue, on the calling thread. A call is permitted, then noted in
 * the log, then sent; its slot is free again only once its ending is in the log too. However the
 * loop ends, it first waits for the calls in flight, which are paid for.
 */
public final class Dispatcher {
  /**
   * This dispatcher's place in its run.
   *
   * @param name unique in the run
   * @param dispatchers how many work side by side
   * @param spanning the prefixes that the others send too
   */
  public record Seat(Origin origin, String name, int dispatchers, Set<Hash> spanning) {}

  private record Flight(Turn turn, Attempt note, Verdict verdict) {}

  private static final long MEMORY_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final long LOG_RETRY = Duration.ofMillis(500).toNanos();
  private static final int LOG_ATTEMPTS = 40;

  // With so few requests left, their failures may be all there is to the outage.
  private static final int FEW_LEFT = 20;

  private final Seat seat;
  private final Clerk clerk;
  private final Permits permits;
  private final Wire wire;
  private final CallLog log;
  private final Scheduler scheduler;

  private final Map<String, Flight> inFlight = new HashMap<>();
  private final Queue<Wire.Arrival> arrived = new ArrayDeque<>();
  private final List<Settlement> unlogged = new ArrayList<>();
  private long bytesInFlight;
  private long attempts;
  private int logFailures;
  private @Nullable IOException logFailure;
  private @Nullable RuntimeException ledgerFailure;
  private boolean stopped;
  private boolean interrupted;

  // The state of one round of starting calls.
  private @Nullable Flight admitted;
  private boolean paused;
  private long askAgainAt;

  public Dispatcher(
      Provider provider,
      Seat seat,
      Clerk clerk,
      Permits permits,
      Wire wire,
      CallLog log,
      Iterator<Request> sorted) {
    this.seat = seat;
    this.clerk = clerk;
    this.permits = permits;
    this.wire = wire;
    this.log = log;
    Scheduler.Setup setup =
        new Scheduler.Setup(
            provider.cache(),
            provider.prices(),
            provider.limits(),
            provider.replicas().size(),
            Dialect.MAX_MARKS,
            Dialects.of(provider)::canMark,
            seat.dispatchers(),
            seat.spanning(),
            MEMORY_BYTES,
            provider.priceRules().cacheStorage() != null);
    this.scheduler = new Scheduler(setup, sorted);
  }

  /**
   * Returns when every request has ended, the run has been stopped, or this thread is cancelled or
   * interrupted.
   *
   * @return whether it stopped for one of the last two reasons
   * @throws IOException if answers could not be logged, however often it tried
   */
  public boolean run(BooleanSupplier cancelled) throws IOException {
    try {
      while (!stopped && !interrupted && !cancelled.getAsBoolean() && !scheduler.isDone()) {
        startCalls();
        if (!stopped) {
          collect(Math.min(askAgainAt, scheduler.wakeAt(wire.now())));
        }
      }
    } finally {
      while (!inFlight.isEmpty() || (!unlogged.isEmpty() && logFailures < LOG_ATTEMPTS)) {
        collect(wire.now() + LOG_RETRY);
      }
    }
    if (logFailure != null && !unlogged.isEmpty()) {
      throw logFailure;
    }
    if (ledgerFailure != null) {
      throw ledgerFailure;
    }
    return interrupted || cancelled.getAsBoolean();
  }

  private void startCalls() {
    List<Flight> flights = new ArrayList<>();
    paused = false;
    askAgainAt = Long.MAX_VALUE;
    while (!paused && scheduler.next(wire.now(), this::admit) != null && admitted != null) {
      if (admitted.verdict() == Verdict.SKIP) {
        scheduler.ended(admitted.turn(), Cause.TOO_LONG, null, null, wire.now());
        askAgainAt = 0;
      } else {
        flights.add(admitted);
        bytesInFlight += admitted.turn().promptBytes();
      }
    }
    boolean noted = write(flights.stream().map(Flight::note).toList());
    for (Flight flight : flights) {
      Turn turn = flight.turn();
      String id = flight.note().id();
      if (noted) {
        int cap = seat.origin().maxOutputTokens();
        wire.send(
            id, turn.replica(), new Call(turn.request(), cap, turn.marks(), turn.routingKey()));
        inFlight.put(id, flight);
      } else {
        Reply unsent = Reply.failed(Cause.NOT_SENT, "the journal could not be written");
        end(flight, new Wire.Arrival(id, unsent, null, 0));
      }
    }
  }

  private boolean admit(Turn turn) {
    if (paused || bytesInFlight > 2 * MEMORY_BYTES) {
      return false;
    }
    String id = seat.origin().runId() + "/" + seat.name() + "/" + attempts;
    Attempt note = clerk.begin(id, turn.request(), turn.longLived());
    Permits.Decision decision =
        permits.acquire(
            new Permits.Ask(
                id,
                turn.inputTokens(),
                turn.cachedTokens(),
                seat.origin().maxOutputTokens(),
                note.worstCase(),
                clerk.bound().overrun(),
                turn.clusterWrites()));
    Verdict verdict = decision.verdict();
    stopped |= verdict == Verdict.STOP;
    paused = stopped || verdict == Verdict.PAUSE;
    if (paused || verdict == Verdict.WAIT) {
      askAgainAt = Math.min(askAgainAt, wire.now() + decision.waitNanos());
      return false;
    }
    attempts++;
    admitted = new Flight(turn, note, verdict);
    return true;
  }

  private void collect(long until) {
    try {
      if (arrived.isEmpty()) {
        arrived.addAll(wire.await(until));
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    // Should one of them throw, the rest are still here when the loop winds down.
    for (Wire.Arrival arrival = arrived.poll(); arrival != null; arrival = arrived.poll()) {
      Flight flight = inFlight.remove(arrival.attemptId());
      if (flight != null) {
        end(flight, arrival);
      }
    }
    if (!unlogged.isEmpty() && write(unlogged.stream().map(Settlement::attempt).toList())) {
      List<Settlement> logged = List.copyOf(unlogged);
      unlogged.clear();
      tell(() -> permits.settle(logged));
    }
  }

  /** Answers in flight are still worth logging when the ledger cannot be reached. */
  private void tell(Runnable ledgerCall) {
    try {
      ledgerCall.run();
    } catch (RuntimeException unreachable) {
      stopped = true;
      ledgerFailure = unreachable;
    }
  }

  private void end(Flight flight, Wire.Arrival arrival) {
    Turn turn = flight.turn();
    Reply reply = arrival.reply();
    bytesInFlight -= turn.promptBytes();
    boolean inOutage = flight.verdict() == Verdict.PROBE && scheduler.inView() > FEW_LEFT;
    Clerk.Ruling ruling = clerk.rule(flight.note(), turn.request(), reply, inOutage);
    Miss miss = scheduler.ended(turn, ruling.cause(), reply.usage(), ruling.retryIn(), wire.now());
    Attempt attempt = clerk.end(flight.note(), wire.close(turn, arrival), ruling, miss);
    unlogged.add(new Settlement(attempt, reply.retryAfter(), reply.quota()));
  }

  private boolean write(List<Attempt> attempts) {
    if (attempts.isEmpty()) {
      return true;
    }
    try {
      interrupted |= Thread.interrupted();
      log.write(attempts);
      logFailures = 0;
      return true;
    } catch (IOException | RuntimeException e) {
      // The clients of object stores also throw unchecked exceptions.
      logFailure = e instanceof IOException failure ? failure : new IOException(e);
      logFailures += inFlight.isEmpty() ? 1 : 0;
      if (!stopped) {
        stopped = true;
        tell(
            () ->
                permits.stop(new Stop(Stop.Reason.STORAGE, "the journal cannot be written: " + e)));
      }
      return false;
    }
  }
}
