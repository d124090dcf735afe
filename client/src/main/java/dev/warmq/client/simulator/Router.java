package dev.warmq.client.simulator;

import dev.warmq.client.request.Segment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Picks the machine behind one replica that serves a call. Machines share no cache entries. */
final class Router {
  private static final int OPENING_BYTES = 1024;
  private static final int MACHINES = 64;
  private static final int MAX_ROUTES = 100_000;

  private final int spillPerMinute;
  private final Map<Long, List<Bucket>> routes = new HashMap<>();
  private long overflows;

  Router(int spillPerMinute) {
    this.spillPerMinute = spillPerMinute;
  }

  /** Counts the call against its route, and names the machine. */
  long route(List<Segment> segments, @Nullable String routingKey, long now) {
    long home = routingKey == null ? 0 : Fingerprint.mix(1, routingKey.hashCode());
    if (spillPerMinute == Integer.MAX_VALUE) {
      return home;
    }
    if (routes.size() > MAX_ROUTES) {
      routes.clear();
    }
    List<Bucket> machines = routes.computeIfAbsent(opening(home, segments), k -> new ArrayList<>());
    for (int machine = 0; machine < MACHINES; machine++) {
      if (machine == machines.size()) {
        machines.add(new Bucket(spillPerMinute, Duration.ofMinutes(1), now));
      }
      if (machines.get(machine).waitFor(1, now) == 0) {
        machines.get(machine).take(1);
        return home + machine;
      }
    }
    return home + overflows++ % MACHINES;
  }

  private static long opening(long home, List<Segment> segments) {
    long hash = home;
    int left = OPENING_BYTES;
    for (int i = 0; i < segments.size() && left > 0; i++) {
      int length = Math.min(left, segments.get(i).size());
      hash = Fingerprint.of(hash, segments.get(i).utf8(), 0, length);
      left -= length;
    }
    return hash;
  }
}
