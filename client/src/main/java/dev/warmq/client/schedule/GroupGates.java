package dev.warmq.client.schedule;

import dev.warmq.client.provider.CacheTerms;
import dev.warmq.client.request.Hash;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rules that apply to a group as a whole: how many of its calls may be in flight, and under
 * which routing key each goes. A group too busy for one key gets more, and since each key may lead
 * to another machine, each is warmed by one call before others use it.
 */
final class GroupGates {
  private static final long MINUTE = Duration.ofMinutes(1).toNanos();

  /** One routing key. */
  static final class Route {
    final String key;
    private final Deque<Long> starts = new ArrayDeque<>();
    private boolean warm;
    private boolean warming;

    private Route(String key) {
      this.key = key;
    }

    boolean isWarm() {
      return warm;
    }
  }

  /** A call that is held back, and the lane that it belongs to. */
  record Parked(Lane lane, Ticket ticket) {}

  private static final class Gate {
    final Deque<Parked> parked = new ArrayDeque<>();
    final List<Route> routes = new ArrayList<>(1);
    int inFlight;
    int unfinished;
  }

  private final CacheTerms terms;
  private final Map<Hash, Gate> gates = new HashMap<>();

  GroupGates(CacheTerms terms) {
    this.terms = terms;
  }

  boolean capCalls() {
    return terms.callsPerPrefix() != CacheTerms.UNLIMITED;
  }

  void add(Ticket ticket) {
    Hash group = ticket.request.group();
    if (group != null && (capCalls() || terms.routingKeys())) {
      gates.computeIfAbsent(group, unused -> new Gate()).unfinished++;
    }
  }

  void remove(Ticket ticket) {
    Gate gate = gate(ticket);
    if (gate != null && --gate.unfinished == 0) {
      gates.remove(ticket.request.group());
    }
  }

  void forget(Lane lane) {
    gates.values().forEach(gate -> gate.parked.removeIf(parked -> parked.lane() == lane));
  }

  /** Keeps the ticket, if it may not go yet, until another call of its group ends. */
  boolean park(Lane lane, Ticket ticket, long now) {
    Gate gate = gate(ticket);
    if (gate == null || (gate.inFlight < terms.callsPerPrefix() && !awaitsRoute(gate, now))) {
      return false;
    }
    gate.parked.add(new Parked(lane, ticket));
    return true;
  }

  boolean isFull(Ticket ticket) {
    Gate gate = gate(ticket);
    return gate != null && gate.inFlight >= terms.callsPerPrefix();
  }

  @Nullable Route enter(Ticket ticket, long now) {
    Gate gate = gate(ticket);
    if (gate == null) {
      return null;
    }
    gate.inFlight++;
    if (!terms.routingKeys()) {
      return null;
    }
    Route route = warmRoute(gate, now);
    if (route == null) {
      route = coldRoute(gate, ticket);
      route.warming = true;
    }
    if (splits()) {
      route.starts.add(now);
    }
    return route;
  }

  /** Returns the parked calls that may be able to go now. */
  List<Parked> leave(Turn turn, boolean served) {
    Gate gate = gate(turn.ticket);
    if (gate == null) {
      return List.of();
    }
    gate.inFlight--;
    int room = terms.callsPerPrefix() - gate.inFlight;
    Route route = turn.route;
    if (route != null && !route.warm) {
      route.warming = false;
      route.warm = served;
      room = Integer.MAX_VALUE;
    }
    List<Parked> released = new ArrayList<>();
    while (!gate.parked.isEmpty() && released.size() < room) {
      released.add(gate.parked.remove());
    }
    return released;
  }

  private boolean awaitsRoute(Gate gate, long now) {
    if (!splits() || warmRoute(gate, now) != null) {
      return false;
    }
    long warming = gate.routes.stream().filter(route -> route.warming).count();
    return gate.parked.size() < warming * (terms.callsPerKeyMinute() - 1);
  }

  private @Nullable Route warmRoute(Gate gate, long now) {
    for (Route route : gate.routes) {
      while (!route.starts.isEmpty() && now - route.starts.getFirst() >= MINUTE) {
        route.starts.removeFirst();
      }
      if (!splits() || (route.warm && route.starts.size() < terms.callsPerKeyMinute())) {
        return route;
      }
    }
    return null;
  }

  private static Route coldRoute(Gate gate, Ticket ticket) {
    for (Route route : gate.routes) {
      if (!route.warm && !route.warming) {
        return route;
      }
    }
    // A later key is named after its first request, so that two dispatchers never share it.
    Hash name = gate.routes.isEmpty() ? ticket.request.group() : ticket.request.hash();
    Route route = new Route(String.valueOf(name));
    gate.routes.add(route);
    return route;
  }

  private boolean splits() {
    return terms.routingKeys() && terms.callsPerKeyMinute() != CacheTerms.UNLIMITED;
  }

  private @Nullable Gate gate(Ticket ticket) {
    return gates.isEmpty() ? null : gates.get(ticket.request.group());
  }
}
